<?xml version="1.0" encoding="UTF-8"?>
<!-- Robertson's reactions as three implicit Control_Diff elements.
     The third equation is the conservation law, written in the derivatives of all three states. -->
<MultiBodySystem>
  <Model>
    <Control_Diff id="1" label="y1" ic="1" ic_dot="-0.04" is_implicit="TRUE" type="EXPRESSION"
                  expr="DIF1(1) + 0.04*DIF(1) - 1e4*DIF(2)*DIF(3)"/>
    <Control_Diff id="2" label="y2" ic="0" ic_dot="0.04" is_implicit="TRUE" type="EXPRESSION"
                  expr="DIF1(2) - 0.04*DIF(1) + 1e4*DIF(2)*DIF(3) + 3e7*DIF(2)**2"/>
    <Control_Diff id="3" label="y3" ic="0" ic_dot="0" is_implicit="TRUE" type="EXPRESSION"
                  expr="DIF1(1) + DIF1(2) + DIF1(3)"/>
  </Model>
  <Command>
    <Simulate analysis_type="Transient" end_time="1e11"/>
  </Command>
</MultiBodySystem>
