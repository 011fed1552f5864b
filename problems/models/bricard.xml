<?xml version="1.0" encoding="UTF-8"?>
<!-- Bricard's linkage: five bars and six hinges, which move although one of their 30 constraints is redundant.
     From the IFToMM benchmark library. Each bar is 1 m and 1 kg, with a square section of 0.1 m. The energy is -29.43. -->
<MultiBodySystem>
  <Model>
    <Body_Rigid id="1" label="Ground" isground="TRUE"/>
    <Force_Gravity grav_y="-9.81"/>
    <Reference_Marker id="11" label="P1" body_id="1" pos_x="0" pos_y="0" pos_z="0"
      a00="0" a10="0" a20="1" a02="0" a12="1" a22="0"/>
    <Reference_Marker id="12" label="P6" body_id="1" pos_x="0" pos_y="0" pos_z="1"
      a00="0" a10="1" a20="0" a02="1" a12="0" a22="0"/>

    <Body_Rigid id="2" label="bar1" cg_id="20" mass="1"
      inertia_xx="0.00166666666666667" inertia_yy="0.0841666666666667" inertia_zz="0.0841666666666667"/>
    <Reference_Marker id="20" label="CG" body_id="2" pos_x="0.5" pos_y="0" pos_z="0"/>
    <Reference_Marker id="21" label="P1" body_id="2" pos_x="0" pos_y="0" pos_z="0"
      a00="0" a10="0" a20="1" a02="0" a12="1" a22="0"/>
    <Reference_Marker id="22" label="P2" body_id="2" pos_x="1" pos_y="0" pos_z="0"
      a00="1" a10="0" a20="0" a02="0" a12="0" a22="1"/>

    <Body_Rigid id="3" label="bar2" cg_id="30" mass="1"
      inertia_xx="0.0841666666666667" inertia_yy="0.00166666666666667" inertia_zz="0.0841666666666667"/>
    <Reference_Marker id="30" label="CG" body_id="3" pos_x="1" pos_y="-0.5" pos_z="0"/>
    <Reference_Marker id="31" label="P2" body_id="3" pos_x="1" pos_y="0" pos_z="0"
      a00="1" a10="0" a20="0" a02="0" a12="0" a22="1"/>
    <Reference_Marker id="32" label="P3" body_id="3" pos_x="1" pos_y="-1" pos_z="0"
      a00="0" a10="1" a20="0" a02="1" a12="0" a22="0"/>

    <Body_Rigid id="4" label="bar3" cg_id="40" mass="1"
      inertia_xx="0.0841666666666667" inertia_yy="0.0841666666666667" inertia_zz="0.00166666666666667"/>
    <Reference_Marker id="40" label="CG" body_id="4" pos_x="1" pos_y="-1" pos_z="0.5"/>
    <Reference_Marker id="41" label="P3" body_id="4" pos_x="1" pos_y="-1" pos_z="0"
      a00="0" a10="1" a20="0" a02="1" a12="0" a22="0"/>
    <Reference_Marker id="42" label="P4" body_id="4" pos_x="1" pos_y="-1" pos_z="1"
      a00="0" a10="0" a20="1" a02="0" a12="1" a22="0"/>

    <Body_Rigid id="5" label="bar4" cg_id="50" mass="1"
      inertia_xx="0.00166666666666667" inertia_yy="0.0841666666666667" inertia_zz="0.0841666666666667"/>
    <Reference_Marker id="50" label="CG" body_id="5" pos_x="0.5" pos_y="-1" pos_z="1"/>
    <Reference_Marker id="51" label="P4" body_id="5" pos_x="1" pos_y="-1" pos_z="1"
      a00="0" a10="0" a20="1" a02="0" a12="1" a22="0"/>
    <Reference_Marker id="52" label="P5" body_id="5" pos_x="0" pos_y="-1" pos_z="1"
      a00="1" a10="0" a20="0" a02="0" a12="0" a22="-1"/>

    <Body_Rigid id="6" label="bar5" cg_id="60" mass="1"
      inertia_xx="0.0841666666666667" inertia_yy="0.00166666666666667" inertia_zz="0.0841666666666667"/>
    <Reference_Marker id="60" label="CG" body_id="6" pos_x="0" pos_y="-0.5" pos_z="1"/>
    <Reference_Marker id="61" label="P5" body_id="6" pos_x="0" pos_y="-1" pos_z="1"
      a00="1" a10="0" a20="0" a02="0" a12="0" a22="-1"/>
    <Reference_Marker id="62" label="P6" body_id="6" pos_x="0" pos_y="0" pos_z="1"
      a00="0" a10="1" a20="0" a02="1" a12="0" a22="0"/>

    <Constraint_Joint id="1" label="hinge1" type="REVOLUTE" i_marker_id="21" j_marker_id="11"/>
    <Constraint_Joint id="2" label="hinge2" type="REVOLUTE" i_marker_id="31" j_marker_id="22"/>
    <Constraint_Joint id="3" label="hinge3" type="REVOLUTE" i_marker_id="41" j_marker_id="32"/>
    <Constraint_Joint id="4" label="hinge4" type="REVOLUTE" i_marker_id="51" j_marker_id="42"/>
    <Constraint_Joint id="5" label="hinge5" type="REVOLUTE" i_marker_id="61" j_marker_id="52"/>
    <Constraint_Joint id="6" label="hinge6" type="REVOLUTE" i_marker_id="12" j_marker_id="62"/>

    <Reference_Variable id="1" label="P3x" type="EXPRESSION" expr="DX(bar2.P3)"/>
    <Reference_Variable id="2" label="P3y" type="EXPRESSION" expr="DY(bar2.P3)"/>
    <Reference_Variable id="3" label="P3z" type="EXPRESSION" expr="DZ(bar2.P3)"/>
    <Reference_Variable id="4" label="energy" type="EXPRESSION" expr="
        VM(20)**2/2 + (101*WM(20)**2 - 99*WX(20,0,20)**2)/2400 + 9.81*DY(20)
      + VM(30)**2/2 + (101*WM(30)**2 - 99*WY(30,0,30)**2)/2400 + 9.81*DY(30)
      + VM(40)**2/2 + (101*WM(40)**2 - 99*WZ(40,0,40)**2)/2400 + 9.81*DY(40)
      + VM(50)**2/2 + (101*WM(50)**2 - 99*WX(50,0,50)**2)/2400 + 9.81*DY(50)
      + VM(60)**2/2 + (101*WM(60)**2 - 99*WY(60,0,60)**2)/2400 + 9.81*DY(60)"/>
  </Model>
  <Command>
    <Param_Transient integr_tol="1e-8"/>
    <Simulate analysis_type="Transient" end_time="10" print_interval="0.01"/>
  </Command>
</MultiBodySystem>
