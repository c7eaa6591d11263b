drag = 阻力
drive_force = 驱动力
drive = 驱动力
drive_frequency = 驱动频率
drive_omega = 驱动 Ω
gravity = 重力
wind = 风力
quadratic_drag = 平方阻力
spring = 弹力
no_spring = 无弹簧
critically_damped = 临界阻尼
undamped = 无阻尼
under_damped = 欠阻尼
over_damped = 过阻尼
analytic = 解析解
numerical_reference = 数值参考解
energy_balance = 能量收支
reference_stops_at_rest = 数值参考解止于 t = { $t }，此时有质点停在了墙上。
reference_stops_at_work_limit = 数值参考解止于 t = { $t }，此时已达到计算量上限。
starting_energy = 初始能量
peak_kinetic_energy = 最大动能
starting_energy_weight_size = 已有的及下落可得的能量
largest_term_of_the_energy = 能量的最大项
energy_of_a_fall_between_walls = 从一面墙落到另一面墙的能量
reference_loses_its_digits = 参考解止于 t = { $t }。此后它自身的误差可能超过解的百万分之一。
reference_overflows = 参考解止于 t = { $t }，此处解已大到无法计算。
reference_meets_no_value = 参考解止于 t = { $t }，此处方程没有值。
reference_is_stuck = 参考解止于 t = { $t }，此处斜率变化过快，它的步长缩小到了零。
closed_form_ends_early = 闭式解只在 t = { $t } 之前能确认有六位有效数字。
