springs_have_exploded = exploded: springs { $n } m long
strain_axis = strain (%)
scene_of_method = Scene of { $method }: { $name } is at { $position } m
the_reference_is_at_position_m = the reference is at { $position } m
broken_springs_n = broken springs: { $n }
far_off_at = far off, at { $place }
