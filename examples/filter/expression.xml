<?xml version="1.0" encoding="UTF-8"?>
<!-- A low-pass filter, written as an expression. -->
<MultiBodySystem>
  <Model>
    <Reference_Variable id="1" label="u" type="EXPRESSION" expr="SIN(10*TIME)"/>
    <Control_Diff id="1" label="y" ic="0" type="EXPRESSION" expr="(VARVAL(1) - DIF(1))/0.05"/>
  </Model>
  <Command>
    <Simulate analysis_type="Transient" end_time="1" print_interval="0.01"/>
  </Command>
</MultiBodySystem>
