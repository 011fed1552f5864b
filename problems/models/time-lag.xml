<?xml version="1.0" encoding="UTF-8"?>
<!-- A sensor lags behind a signal that jumps from 1 to 2 at t = 0.2.
     The lag is an implicit equation, 0 = tau y' + y - u. A static analysis first settles it on its input. -->
<MultiBodySystem>
  <Model>
    <Reference_Variable id="1" label="u" type="EXPRESSION" expr="IF(TIME - 0.2: 1, 2, 2)"/>
    <Control_Diff id="1" label="y" ic="0" is_implicit="TRUE" is_static_hold="FALSE" type="EXPRESSION"
      expr="0.1*DIF1(1) + DIF(1) - VARVAL(1)"/>
  </Model>
  <Command>
    <Simulate analysis_type="Static"/>
    <Simulate analysis_type="Transient" end_time="1" print_interval="0.005"/>
  </Command>
</MultiBodySystem>
