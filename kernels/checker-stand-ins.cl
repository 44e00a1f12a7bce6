/* Part of the checker's code. It gives the values that stand in for undefined ones, which a run can
 * vary to see whether an output depends on them. */

/* Which stand-in an undefined value gets: 0 unless it is being varied. */
FAULTLINE_INLINE uint
faultline_choose (const faultline_state *state, uint site, uint kind)
{
  return faultline_varies (state, site, kind) ? state->turn : 0;
}

/* Small numbers come first, since a large one may be taken as the bound of a loop. */
FAULTLINE_INLINE long
faultline_whole_stand_in (uint choice)
{
  return choice == 0 ? 0 : choice == 1 ? -1 : choice == 2 ? 77 : 0x7c5c5c5c7c5c7c7cL;
}

FAULTLINE_INLINE float
faultline_float_stand_in (uint choice)
{
  return choice == 0 ? 0.0f : choice == 1 ? NAN : choice == 2 ? 77.0f : -1e30f;
}

/* For a struct or an array, of which nothing but the size of a number is known. */
FAULTLINE_CALLED void
faultline_fill_bytes (uint choice, __private void *place, uint size, uint number_size,
                      bool is_float)
{
  ulong bits = faultline_whole_stand_in (choice);

  if (is_float && choice >= 2)
    bits = number_size == 8 ? 0x4053400000000000UL : as_uint (faultline_float_stand_in (choice));
  for (uint i = 0; i < size; i++)
    ((__private uchar *) place)[i] = bits >> 8 * (i % number_size);
}

FAULTLINE_INLINE uint
faultline_choose_for_read (const faultline_state *state, uint site, uint missing)
{
  return faultline_choose (
      state, site, missing == FAULTLINE_UNREADABLE ? FAULTLINE_OUTSIDE : FAULTLINE_UNWRITTEN);
}
