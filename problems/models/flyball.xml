<?xml version="1.0" encoding="UTF-8"?>
<!-- A flyball governor whose links are very stiff springs and dampers.
     From the IFToMM benchmark library. Its fastest eigenvalue is near -8117, and it swings at about 7 rad/s. -->
<MultiBodySystem>
  <Model>
    <Body_Rigid id="1" label="Ground" isground="TRUE"/>
    <Force_Gravity grav_z="-9.81"/>
    <Reference_Marker id="11" label="bearing" body_id="1" pos_x="0" pos_y="0" pos_z="0"/>

    <Body_Rigid id="2" label="shaft" cg_id="20" mass="0.3"
      inertia_xx="0.0250025" inertia_yy="0.0250025" inertia_zz="5e-06"
      w_ic_z="6.283185307179586" w_ic_z_flag="TRUE"/>
    <Reference_Marker id="20" label="CG" body_id="2" pos_x="0" pos_y="0" pos_z="0.5"/>
    <Reference_Marker id="21" label="foot" body_id="2" pos_x="0" pos_y="0" pos_z="0"/>
    <Reference_Marker id="22" label="right" body_id="2" pos_x="0.05" pos_y="0" pos_z="1"
      a00="1" a10="0" a20="0" a02="0" a12="1" a22="0"/>
    <Reference_Marker id="23" label="left" body_id="2" pos_x="-0.05" pos_y="0" pos_z="1"
      a00="1" a10="0" a20="0" a02="0" a12="1" a22="0"/>

    <Body_Rigid id="3" label="collar" cg_id="30" mass="3" inertia_xx="0.005" inertia_yy="0.005" inertia_zz="0.005"/>
    <Reference_Marker id="30" label="CG" body_id="3" pos_x="0" pos_y="0" pos_z="0.5"/>
    <Reference_Marker id="31" label="right" body_id="3" pos_x="0.05" pos_y="0" pos_z="0.5"/>
    <Reference_Marker id="32" label="left" body_id="3" pos_x="-0.05" pos_y="0" pos_z="0.5"/>
    <Constraint_Joint id="1" label="bearing" type="REVOLUTE" i_marker_id="21" j_marker_id="11"/>
    <Constraint_Joint id="2" label="sleeve" type="TRANSLATIONAL" i_marker_id="30" j_marker_id="20"/>

    <Body_Rigid id="4" label="right_arm" cg_id="40" mass="0.3"
      inertia_xx="5e-06" inertia_yy="0.0250025" inertia_zz="0.0250025"/>
    <Reference_Marker id="40" label="CG" body_id="4" pos_x="0.483012701892219" pos_y="0" pos_z="0.75"
      a00="0.866025403784439" a10="0" a20="-0.5" a02="0" a12="1" a22="0"/>
    <Reference_Marker id="41" label="hinge" body_id="4" pos_x="0.05" pos_y="0" pos_z="1"
      a00="0.866025403784439" a10="0" a20="-0.5" a02="0" a12="1" a22="0"/>
    <Reference_Marker id="42" label="end" body_id="4" pos_x="0.916025403784439" pos_y="0" pos_z="0.5"/>
    <Body_Point id="5" label="right_ball" cg_id="50" mass="5"/>
    <Reference_Marker id="50" label="CG" body_id="5" body_type="PointBody" pos_x="0.916025403784439" pos_y="0" pos_z="0.5"/>
    <Constraint_Joint id="3" label="right hinge" type="REVOLUTE" i_marker_id="41" j_marker_id="22"/>
    <Constraint_Joint id="4" label="right ball" type="SPHERICAL" i_marker_id="50" j_marker_id="42"/>
    <Force_SpringDamper id="1" i_marker_id="40" j_marker_id="31" stiffness="8e5" damping="4e4" length="0.5"/>

    <Body_Rigid id="6" label="left_arm" cg_id="60" mass="0.3"
      inertia_xx="5e-06" inertia_yy="0.0250025" inertia_zz="0.0250025"/>
    <Reference_Marker id="60" label="CG" body_id="6" pos_x="-0.483012701892219" pos_y="0" pos_z="0.75"
      a00="-0.866025403784439" a10="0" a20="-0.5" a02="0" a12="1" a22="0"/>
    <Reference_Marker id="61" label="hinge" body_id="6" pos_x="-0.05" pos_y="0" pos_z="1"
      a00="-0.866025403784439" a10="0" a20="-0.5" a02="0" a12="1" a22="0"/>
    <Reference_Marker id="62" label="end" body_id="6" pos_x="-0.916025403784439" pos_y="0" pos_z="0.5"/>
    <Body_Point id="7" label="left_ball" cg_id="70" mass="5"/>
    <Reference_Marker id="70" label="CG" body_id="7" body_type="PointBody" pos_x="-0.916025403784439" pos_y="0" pos_z="0.5"/>
    <Constraint_Joint id="5" label="left hinge" type="REVOLUTE" i_marker_id="61" j_marker_id="23"/>
    <Constraint_Joint id="6" label="left ball" type="SPHERICAL" i_marker_id="70" j_marker_id="62"/>
    <Force_SpringDamper id="2" i_marker_id="60" j_marker_id="32" stiffness="8e5" damping="4e4" length="0.5"/>

    <Reference_Variable id="1" label="s" type="EXPRESSION" expr="DZ(collar.CG)"/>
    <Reference_Variable id="2" label="alpha" type="EXPRESSION" expr="AZ(right_arm.hinge, shaft.right)"/>
    <Reference_Variable id="3" label="phi" type="EXPRESSION" expr="AZU(shaft.foot)"/>
  </Model>
  <Command>
    <Param_Transient integr_tol="1e-8"/>
    <Simulate analysis_type="Transient" end_time="10" print_interval="0.01"/>
  </Command>
</MultiBodySystem>
