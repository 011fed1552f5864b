% A low-pass filter, y' = (u - y) / tau, for USER(id of the input variable, tau).
function value = filter_sub(id, time, par, npar, dflag, iflag)
  [u, err] = m_sysfnc('VARVAL', par(1));
  [y, err] = m_sysfnc('DIF', id);
  value = (u - y) / par(2);
end
