<?xml version="1.0" encoding="UTF-8"?>
<!-- A low-pass filter, written in MATLAB: see filter_sub.m. -->
<MultiBodySystem>
  <Model>
    <Reference_Variable id="1" label="u" type="EXPRESSION" expr="SIN(10*TIME)"/>
    <Control_Diff id="1" label="y" ic="0" type="USERSUB" usrsub_param_string="USER(1, 0.05)"
      interpreter="MATLAB" script_name="filter_sub.m" usrsub_fnc_name="filter_sub"/>
  </Model>
  <Command>
    <Simulate analysis_type="Transient" end_time="1" print_interval="0.01"/>
  </Command>
</MultiBodySystem>
