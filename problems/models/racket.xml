<?xml version="1.0" encoding="UTF-8"?>
<!-- A free body that spins about its middle axis, and so flips over again and again.
     w is its angular velocity in its own axes, and b2 its second axis in space. The energy is 25.005. -->
<MultiBodySystem>
  <Model>
    <Body_Rigid id="2" label="racket" cg_id="20" mass="1" inertia_xx="1" inertia_yy="2" inertia_zz="3"
      w_ic_x="0.1" w_ic_y="5"/>
    <Reference_Marker id="20" label="CG" body_id="2" pos_x="0" pos_y="0" pos_z="0"/>
    <Reference_Marker id="21" label="axis" body_id="2" pos_x="0" pos_y="1" pos_z="0"/>

    <Reference_Variable id="1" label="w1" type="EXPRESSION" expr="WX(20,0,20)"/>
    <Reference_Variable id="2" label="w2" type="EXPRESSION" expr="WY(20,0,20)"/>
    <Reference_Variable id="3" label="w3" type="EXPRESSION" expr="WZ(20,0,20)"/>
    <Reference_Variable id="4" label="b2x" type="EXPRESSION" expr="DX(21,20)"/>
    <Reference_Variable id="5" label="b2y" type="EXPRESSION" expr="DY(21,20)"/>
    <Reference_Variable id="6" label="b2z" type="EXPRESSION" expr="DZ(21,20)"/>
    <Reference_Variable id="7" label="energy" type="EXPRESSION" expr="(VARVAL(1)**2 + 2*VARVAL(2)**2 + 3*VARVAL(3)**2)/2"/>
  </Model>
  <Command>
    <Param_Transient integr_tol="1e-9"/>
    <Simulate analysis_type="Transient" end_time="20" print_interval="0.01"/>
  </Command>
</MultiBodySystem>
