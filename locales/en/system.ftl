drag = drag
drive_force = drive force
drive = drive
drive_frequency = drive frequency
drive_omega = drive Ω
gravity = gravity
wind = wind
quadratic_drag = quadratic drag
spring = spring
no_spring = no spring
critically_damped = critically damped
undamped = undamped
under_damped = under-damped
over_damped = over-damped
analytic = analytic
numerical_reference = numerical reference
energy_balance = energy balance
reference_stops_at_rest = The numerical reference stops at t = { $t }, where a particle comes to rest on a wall.
reference_stops_at_work_limit = The numerical reference stops at t = { $t }, where it reaches its limit of work.
starting_energy = starting energy
peak_kinetic_energy = peak kinetic energy
starting_energy_weight_size = the energy that it has or can fall by
largest_term_of_the_energy = the energy's largest term
energy_of_a_fall_between_walls = the energy of a fall from wall to wall
reference_loses_its_digits = The reference stops at t = { $t }. After that its own error may be more than a millionth of the solution.
reference_overflows = The reference stops at t = { $t }, where the solution becomes too large to compute with.
reference_meets_no_value = The reference stops at t = { $t }, where the equations have no value.
reference_is_stuck = The reference stops at t = { $t }, where the slope changes so abruptly that its steps shrink to nothing.
closed_form_ends_early = The closed form can be confirmed to six digits only up to t = { $t }.
