<?xml version="1.0" encoding="UTF-8"?>
<!-- The distance that a measured speed adds up to.
     An integrator has no equilibrium while its input is not 0, so it is held in statics. -->
<MultiBodySystem>
  <Model>
    <Reference_Spline id="1" label="measured" num_xy_pair="9" linear_extrap="TRUE">
      0 0   0.5 1.2   1 3.1   1.5 4.4   2 4.9   2.5 4.6   3 3.2   3.5 1.1   4 0
    </Reference_Spline>
    <Reference_Variable id="1" label="speed" type="EXPRESSION" expr="CUBSPL(TIME, 0, 1)"/>
    <Control_Diff id="1" label="distance" ic="0" is_static_hold="TRUE" type="EXPRESSION" expr="VARVAL(1)"/>
  </Model>
  <Command>
    <Simulate analysis_type="Transient" end_time="4" print_interval="0.01"/>
  </Command>
</MultiBodySystem>
