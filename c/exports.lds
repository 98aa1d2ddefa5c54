{
  global: ndfft_*;
  local: *;
};
