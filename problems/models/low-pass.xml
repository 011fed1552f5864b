<?xml version="1.0" encoding="UTF-8"?>
<!-- A low-pass filter takes a hum of 50 Hz off a signal of 1 Hz.
     y' = (u - y) / tau with tau = 0.05 s. It keeps 95% of the signal and 6% of the hum. -->
<MultiBodySystem>
  <Model>
    <Reference_Variable id="1" label="u" type="EXPRESSION" expr="SIN(2*PI*TIME) + 0.3*SIN(100*PI*TIME)"/>
    <Control_Diff id="1" label="y" ic="0" type="EXPRESSION" expr="(VARVAL(1) - DIF(1))/0.05"/>
  </Model>
  <Command>
    <Simulate analysis_type="Transient" end_time="1" print_interval="0.001"/>
  </Command>
</MultiBodySystem>
