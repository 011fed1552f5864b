<?xml version="1.0" encoding="UTF-8"?>
<!-- A PID loop lifts an arm to 45 degrees, with a fast filter on the measured rate.
     The static analysis finds the integral that carries the arm's weight, so the run starts at rest. -->
<MultiBodySystem>
  <Model>
    <Body_Rigid id="1" label="Ground" isground="TRUE"/>
    <Force_Gravity grav_y="-9.81"/>
    <Reference_Marker id="11" label="hinge" body_id="1" pos_x="0" pos_y="0" pos_z="0"/>
    <Body_Rigid id="2" label="arm" cg_id="20" mass="2" inertia_xx="0.001" inertia_yy="0.04" inertia_zz="0.04"/>
    <Reference_Marker id="20" label="CG" body_id="2" pos_x="0.25" pos_y="0" pos_z="0"/>
    <Reference_Marker id="21" label="hinge" body_id="2" pos_x="0" pos_y="0" pos_z="0"/>
    <Reference_Marker id="22" label="tip" body_id="2" pos_x="0.5" pos_y="0" pos_z="0"/>
    <Constraint_Joint id="1" label="hinge" type="REVOLUTE" i_marker_id="21" j_marker_id="11"/>

    <Reference_Variable id="1" label="angle" type="EXPRESSION" expr="AZ(21,11)"/>
    <Reference_Variable id="2" label="error" type="EXPRESSION" expr="STEP(TIME, 0.1, 0, 0.4, 45D) - VARVAL(1)"/>
    <Control_Diff id="1" label="integral" is_static_hold="FALSE" type="EXPRESSION" expr="VARVAL(2)"/>
    <Control_Diff id="2" label="rate" is_static_hold="FALSE" type="EXPRESSION" expr="(WZ(21,11) - DIF(2))/1e-3"/>
    <Reference_Variable id="3" label="torque" type="EXPRESSION" expr="40*VARVAL(2) + 120*DIF(1) - 4*DIF(2)"/>
    <Force_Scalar_TwoBody id="1" label="motor" type="Torque" i_marker_id="21" j_marker_id="11"
      val_expression="VARVAL(3)"/>
    <Reference_Variable id="4" label="height" type="EXPRESSION" expr="DY(arm.tip)"/>
  </Model>
  <Command>
    <Simulate analysis_type="Static"/>
    <Simulate analysis_type="Transient" end_time="2" print_interval="0.001"/>
  </Command>
</MultiBodySystem>
