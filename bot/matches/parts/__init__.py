"""The small values that a match is made of. Changing one changes what `codec` stores."""
