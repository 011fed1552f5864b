<?xml version="1.0" encoding="UTF-8"?>
<!-- A slider-crank in space, with a hinge, a ball joint, a universal joint and a rail.
     From the IFToMM benchmark library, with the crank's centre of mass where Exudyn has it. Only the crank's speed is
     given; assembly finds the others. The energy is 0.76643568. -->
<MultiBodySystem>
  <Model>
    <Body_Rigid id="1" label="Ground" isground="TRUE"/>
    <Force_Gravity grav_z="-9.81"/>
    <Reference_Marker id="11" label="A" body_id="1" pos_x="0" pos_y="0.1" pos_z="0.12"
      a00="0" a10="0" a20="1" a02="1" a12="0" a22="0"/>
    <Reference_Marker id="12" label="rail" body_id="1" pos_x="0" pos_y="0" pos_z="0"
      a00="0" a10="0" a20="1" a02="1" a12="0" a22="0"/>

    <Body_Rigid id="2" label="crank" cg_id="20" mass="0.12"
      inertia_xx="0.0001" inertia_yy="0.0001" inertia_zz="1e-05"
      w_ic_x="6" w_ic_x_flag="TRUE"/>
    <Reference_Marker id="20" label="CG" body_id="2" pos_x="0" pos_y="0.1" pos_z="0.16"/>
    <Reference_Marker id="21" label="A" body_id="2" pos_x="0" pos_y="0.1" pos_z="0.12"
      a00="0" a10="0" a20="1" a02="1" a12="0" a22="0"/>
    <Reference_Marker id="22" label="B" body_id="2" pos_x="0" pos_y="0.1" pos_z="0.2"/>

    <Body_Rigid id="3" label="rod" cg_id="30" mass="0.5" inertia_xx="0.0004" inertia_yy="0.004" inertia_zz="0.004"/>
    <Reference_Marker id="30" label="CG" body_id="3" pos_x="0.1" pos_y="0.05" pos_z="0.1"
      a00="0.666666666666667" a10="-0.333333333333333" a20="-0.666666666666667"
      a02="0" a12="0.894427190999916" a22="-0.447213595499958"/>
    <Reference_Marker id="31" label="B" body_id="3" pos_x="0" pos_y="0.1" pos_z="0.2"/>
    <Reference_Marker id="32" label="pin" body_id="3" pos_x="0.2" pos_y="0" pos_z="0"
      a00="0.666666666666667" a10="-0.333333333333333" a20="-0.666666666666667"
      a02="0" a12="0.894427190999916" a22="-0.447213595499958"/>

    <Body_Rigid id="4" label="slider" cg_id="40" mass="2"
      inertia_xx="0.0001" inertia_yy="0.0001" inertia_zz="0.0001"/>
    <Reference_Marker id="40" label="CG" body_id="4" pos_x="0.2" pos_y="0" pos_z="0"
      a00="0" a10="0" a20="1" a02="1" a12="0" a22="0"/>

    <Constraint_Joint id="1" label="bearing" type="REVOLUTE" i_marker_id="21" j_marker_id="11"/>
    <Constraint_Joint id="2" label="ball" type="SPHERICAL" i_marker_id="31" j_marker_id="22"/>
    <Constraint_Joint id="3" label="cross" type="UNIVERSAL" i_marker_id="32" j_marker_id="40"/>
    <Constraint_Joint id="4" label="rail" type="TRANSLATIONAL" i_marker_id="40" j_marker_id="12"/>

    <Reference_Variable id="1" label="x" type="EXPRESSION" expr="DX(slider.CG)"/>
    <Reference_Variable id="2" label="theta" type="EXPRESSION" expr="AZU(crank.A, Ground.A)"/>
    <Reference_Variable id="3" label="energy" type="EXPRESSION" expr="
        0.06*VM(20)**2 + 0.5e-4*WM(20)**2 + 9.81*0.12*DZ(20) + VM(40)**2
      + 0.25*VM(30)**2 + 2e-3*WM(30)**2 - 1.8e-3*WX(30,0,30)**2 + 9.81*0.5*DZ(30)"/>
  </Model>
  <Command>
    <Param_Transient integr_tol="1e-8"/>
    <Simulate analysis_type="Transient" end_time="5" print_interval="0.01"/>
  </Command>
</MultiBodySystem>
