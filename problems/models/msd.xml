<?xml version="1.0" encoding="UTF-8"?>
<!-- A mass, spring and damper as two Control_Diff elements: fast, but not stiff.
     The equations are the example on MotionSolve's manual page for Control_Diff. y1 is the velocity, and the
     displacement is y2 = 0.2 exp(-100 t) (cos 100 t + sin 100 t). -->
<MultiBodySystem>
  <Model>
    <Control_Diff id="1" label="y1" ic="0" type="EXPRESSION" expr="-200*DIF(1) - 20000*DIF(2)"/>
    <Control_Diff id="2" label="y2" ic="0.2" type="EXPRESSION" expr="DIF(1)"/>
  </Model>
  <Command>
    <Simulate analysis_type="Transient" end_time="0.1" print_interval="0.001"/>
  </Command>
</MultiBodySystem>
