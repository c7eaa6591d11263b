springs_have_exploded = 已爆炸：弹簧长达 { $n } m
strain_axis = 应变 (%)
scene_of_method = { $method } 的场景：{ $name } 位于 { $position } m
the_reference_is_at_position_m = 参考解位于 { $position } m
broken_springs_n = 断裂的弹簧：{ $n }
far_off_at = 已远离，位于 { $place }
