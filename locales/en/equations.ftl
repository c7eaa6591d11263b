if_starts_with_a_comparison = `if` starts with a comparison
comparison_belongs_in_if = a comparison belongs in { $usage }
write_an_equation_not_a_step = write an equation, as in `y' = -y`, and not a step of a program
type_it_without_tex = type it without TeX, as in `theta'' = -g/L * sin(theta)`
angles_are_in_radians = angles are in radians, so write `30*pi/180`
prime_follows_a_name = a prime follows a name with no space, as in `y'`
percent_sign_has_no_meaning = write `mod(a, b)` for a remainder, and `#` before a comment
put_draw_before_it = put `draw` before it
write_left_equals_right = write `left = right` with one equals sign, or put `#` before a comment
line_is_not_an_equation = this line is not an equation
equations_cannot_use_dt = the equations are the same at every time step; give the number a name of its own
give_it_an_equation = give it an equation, as in `{ $name } = …`
define_x_or_call_it_t = add a line such as `x = 1`; if it is the independent variable, call it `t`
add_a_line_such_as = add a line such as `{ $name } = 1`
split_a_third_derivative = split it in two: write `{ $name }' = w`, and then the equation for `w` with one prime fewer
first_or_second_order_only = an unknown can be of first or second order only
one_equation_for_each_unknown = give each unknown one equation, for its highest derivative
unknown_has_another_equation = { $name } has another equation already
equation_has_no_derivative = this equation has no derivative
put_the_name_alone_on_the_left = to define a name, put it alone on the left
equation_is_not_linear_in = this equation is not linear in { $name }
solve_it_first = solve it for { $name } first
unknowns = unknowns
no_equation_with_a_derivative = there is no equation with a derivative
name_is_not_an_unknown = { $name } is not an unknown
equation_settles_the_start = the equation settles { $name } at the start
write_a_start_or_a_closed_form = for its start write `{ $name }(0) = …`, and for its closed form `exact { $name } = …`
unknown_cannot_be_defined = { $name } is an unknown, so it cannot also be defined
remove_one_of_the_lines = remove one of the two lines
name_is_reserved = { $name } has a meaning of its own, and cannot be defined
choose_another_name = choose another name
no_starting_value = { $name } has no starting value
solve_for_the_highest_derivatives = solve these equations for their highest derivatives first
break_the_circle = write one of them without the others
circle_of_definitions = these depend on one another in a circle: { $circle }
operations_in_all_lines = operations in all lines
start_cannot_vary = { $name } cannot depend on t or on an unknown
what_a_start_can_use = use numbers, parameters and other starting values
closed_form_uses_an_unknown = a closed form cannot depend on an unknown
what_a_closed_form_can_use = write it with t, the parameters and starting values such as `y(0)`
look_for_a_division_by_zero = look for a division by 0, or a root or logarithm of a negative number
name_of_another_column = { $name } is the name of another column of the results
write_the_start_at_zero = write `{ $name }(0)`, and shift t in the formulas if they use it
a_run_starts_at_zero = a run starts at t = 0
independent_variable_is_t = the independent variable is called `t`
set_dt_beside_the_equations = set it beside the equations: with its slider, the key `dt` or --dt
label_is_never_closed = this label is never closed
close_the_label = end it with a quotation mark, before the `)` and on the same line
label_needs_quotation_marks = a label stands in quotation marks
label_comes_last = the label comes last, after a comma
only_an_arrow_has_a_label = only an arrow has a label
name_cannot_be_drawn = { $name } cannot be drawn
no_such_unknown_or_quantity = there is no unknown or named quantity { $name }
text_is_not_one_formula = { $text } is not one formula
equations_have_no_such_line = the equations have no line for { $key }
function_has_fixed_arguments = { $name } can be used only with the arguments that it is defined with
lines = lines
equals_sign_needs_two_sides = this equals sign needs a formula on each side
closed_form_lacks_a_line = The closed form has no line for { $name }.
closed_form_has_another_start = The closed form starts with { $name } = { $given }, but the start is { $wanted }.
closed_form_does_not_solve = The closed form does not solve the equations: at t = { $t } it has { $name }' = { $given }, where they give { $wanted }.
solution_blows_up = The solution blows up near t = { $pole }, so the reference stops just before.
reference_does_not_use_it = { $why } The reference does not use it.
damping_needs_second_order = `damping` acts on unknowns of second order, and these equations have none
write_the_term_into_the_equations = write the term into the equations
method_needs_second_order = { $method } needs every unknown to be of second order, but { $name } is of first order
methods_that_run_on_any_equations = use { $methods }, or a rule that is written with `y` and `slope(y, t)`
only_some_unknowns_are_shown = The lines of { $shown } of the { $n } unknowns are shown. Follow another unknown to see the rest.
new_value = new { $name }
exact_value = exact { $name }
local_error = local error
your_equations = Your equations
what_equations_can_use = What equations can use
text_of_the_equations = Text of the equations
go_back_to_what_is_running = Go back to what is running
they_run_as_you_type = They run as you type.
system_cannot_be_written_out = The system on screen is too large to write out, has walls, or tears. Here is a small one to start from.
change_or_replace_the_equations = Change anything, or type your own in its place. They run as you type.
run_these_equations = Run these equations
running_as_understood = Running, as understood
damping_slider_adds_a_term = The damping slider adds −k·v to each equation of second order.
about_motion_lines = an unknown of first or second order; the time is t
about_start_lines = the start; a velocity that is left out is 0
about_parameter_lines = a parameter, which gets a slider
about_quantity_lines = a named quantity, which plots can follow
about_the_energy_line = what drift is measured on
about_exact_lines = a closed form, which is checked
about_draw_lines = the scene; a spring is drawn like a rod, and arrow(x, y, dx, dy, "v") shows a vector
about_the_functions = and the other usual functions; angles are in radians
range_of_t_example = write it as in `0 <= t <= 10`
range_must_end_later = the range of t must end at a positive number
read_as = Read as: { $list }
looks_like_an_equation_number = this looks like the number of an equation
remove_it_or_multiply = remove it, or put `*` before it to multiply
list_is_out_of_place = a list can only be the value of one parameter or one start
give_the_list_a_name = give it a line of its own, such as `a = [1, 2]`, and use that name here
