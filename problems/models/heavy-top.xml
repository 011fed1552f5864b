<?xml version="1.0" encoding="UTF-8"?>
<!-- A fast top on a ball joint, let go with its axis level.
     The usual test of Lie-group integrators (Terze, Mueller and Zlatar, Multibody Syst. Dyn. 38, 2016). c is its centre
     of mass. The energy is 5435.696790866. -->
<MultiBodySystem>
  <Model>
    <Body_Rigid id="1" label="Ground" isground="TRUE"/>
    <Force_Gravity grav_z="-9.81"/>
    <Reference_Marker id="11" label="pivot" body_id="1" pos_x="0" pos_y="0" pos_z="0"/>
    <Body_Rigid id="2" label="top" cg_id="20" mass="15"
      inertia_xx="0.234375" inertia_yy="0.46875" inertia_zz="0.234375"
      w_ic_x="0" w_ic_y="150" w_ic_z="-4.61538" w_ic_x_flag="TRUE" w_ic_y_flag="TRUE" w_ic_z_flag="TRUE"/>
    <Reference_Marker id="20" label="CG" body_id="2" pos_x="0" pos_y="1" pos_z="0"/>
    <Reference_Marker id="21" label="tip" body_id="2" pos_x="0" pos_y="0" pos_z="0"/>
    <Constraint_Joint id="1" label="pivot" type="SPHERICAL" i_marker_id="21" j_marker_id="11"/>

    <Reference_Variable id="1" label="cx" type="EXPRESSION" expr="DX(top.CG)"/>
    <Reference_Variable id="2" label="cy" type="EXPRESSION" expr="DY(top.CG)"/>
    <Reference_Variable id="3" label="cz" type="EXPRESSION" expr="DZ(top.CG)"/>
    <Reference_Variable id="4" label="energy" type="EXPRESSION" expr="
      7.5*VM(20)**2 + 0.1171875*(WM(20)**2 + WY(20,0,20)**2) + 15*9.81*DZ(20)"/>
  </Model>
  <Command>
    <Param_Transient integr_tol="1e-9" h_max="0.001"/>
    <Simulate analysis_type="Transient" end_time="2" print_interval="0.002"/>
  </Command>
</MultiBodySystem>
