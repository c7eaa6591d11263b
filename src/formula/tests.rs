//! Random formulas: their derivatives against finite differences, and their text against the tree.

use proptest::prelude::*;

use super::*;
use crate::system::particles::tests::seeded;

/// Text of a formula in `x`, `y` and `t` that is smooth and bounded near the origin.
pub(crate) fn smooth_formulas() -> impl Strategy<Value = String> {
    let leaves = prop::sample::select(&["x", "y", "t", "x", "y", "0.7", "1.3"][..]).prop_map(str::to_owned);
    let forms = [
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "(A / (2 + sin(B)))",
        "(-A)",
        "sin(A)",
        "cos(A)",
        "tan(tanh(A))",
        "asin(sin(A)/2)",
        "acos(cos(A)/2)",
        "atan(A)",
        "sinh(sin(A))",
        "cosh(sin(A))",
        "exp(sin(A))",
        "log(2 + cos(A))",
        "log10(1 + A^2)",
        "sqrt(1 + A^2)",
        "sin(A)^3",
        "(2 + cos(A))^sin(B)",
        "atan2(A, 2 + sin(B))",
        "hypot(A, 2 + sin(B))",
    ];
    leaves.prop_recursive(3, 12, 2, move |inner| {
        (prop::sample::select(forms.to_vec()), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}

fn parse(text: &str) -> Result<Formula, SyntaxFault> {
    let mut parser = Parser::new(text, Dialect::Equation, Limits { nesting: 64, operations: 999 });
    let formula = parser.formula().map_err(|error| error.fault)?;
    if parser.peek().kind == token::TokenKind::End { Ok(formula) } else { Err(SyntaxFault::AfterValue) }
}

fn value(formula: &Formula, [x, y, t]: [f64; 3]) -> f64 {
    formula.value(&|name| [("x", x), ("y", y), ("t", t)].iter().find(|pair| pair.0 == name).map(|pair| pair.1)).unwrap()
}

fn lower(graph: &mut Graph, formula: &Formula, inputs: [NodeId; 3]) -> NodeId {
    let mut part = |formula: &Formula| lower(graph, formula, inputs);
    let (function, operands): (Function, Vec<NodeId>) = match &formula.node {
        Node::Number(value) => return graph.constant(*value),
        Node::Name(name) => return inputs["xyt".find(name).unwrap()],
        Node::Unary(operator, a) => (Function::Unary(*operator), vec![part(a)]),
        Node::Binary(operator, a, b) => (Function::Binary(*operator), vec![part(a), part(b)]),
        Node::Call(name, arguments) => (Function::named(name).unwrap(), arguments.iter().map(part).collect()),
    };
    graph.call(function, &operands).unwrap()
}

/// Checks a program's value against the tree's, and its derivative along `way` against a central difference.
fn check(text: &str, at: [f64; 3], way: [f64; 3]) -> Result<(), TestCaseError> {
    let formula = parse(text).unwrap();
    let mut graph = Graph::default();
    let inputs = [(); 3].map(|()| graph.input());
    let output = lower(&mut graph, &formula, inputs);
    let rates = way.map(|rate| graph.constant(rate));
    let derivative = graph.derivatives(&[output], inputs.into_iter().zip(rates))[0];
    let program = Program::new(&mut graph, &[output, derivative]);
    let mut registers = graph.registers::<f64>();
    for (input, value) in inputs.iter().zip(at) {
        registers[input.index()] = value;
    }
    program.run(&mut registers);
    let moved = |by: f64| value(&formula, [0, 1, 2].map(|axis| at[axis] + by * way[axis]));
    let difference = (moved(1e-6) - moved(-1e-6)) / 2e-6;
    prop_assert!((registers[output.index()] - moved(0.0)).abs() < 1e-12, "{text}");
    prop_assert!((registers[derivative.index()] - difference).abs() < 1e-6 * (1.0 + difference.abs()), "{text}");
    Ok(())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn derivatives_match_finite_differences(
        text in smooth_formulas(),
        at in prop::array::uniform3(-1.5..1.5),
        way in prop::array::uniform3(-1.0..1.0),
    ) {
        check(&text, at, way)?;
    }

    #[test]
    fn written_text_reads_back_and_its_tex_typesets(text in smooth_formulas(), at in prop::array::uniform3(-1.5..1.5)) {
        let formula = parse(&text).unwrap();
        prop_assert!((value(&parse(&formula.text()).unwrap(), at) - value(&formula, at)).abs() < 1e-12, "{}", formula.text());
        prop_assert!(crate::figure::math::typeset(&formula.tex(), true).is_ok(), "{}", formula.tex());
    }
}

#[test]
fn functions_with_corners_have_the_slope_of_the_side_they_are_on() {
    for text in
        ["abs(x)*y", "min(x, y^2)", "max(x, y^2)", "mod(5x, y)", "sign(x)*y", "floor(3x)*y", "if(x < 0, y^2, sqrt(x))"]
    {
        for x in [-0.7, 0.43] {
            check(text, [x, 0.6, 0.0], [0.3, -0.8, 0.0]).unwrap();
        }
    }
}

#[test]
fn equations_are_read_as_on_the_board() {
    for (typed, meant) in [
        ("-x^2", "-x^2"),
        ("2x y", "2*x*y"),
        ("k(x - L)", "k*(x - L)"),
        ("2e-1 + 2e - 1", "0.2 + 2*e - 1"),
        ("m ẍ + c θ̇ + x″ + y’", "m*x'' + c*theta' + x'' + y'"),
        ("ω₀² x**3", "omega0^2*x^3"),
        ("sin x cos y", "sin(x)*cos(y)"),
        ("sin²θ + cos^2(θ)", "sin(theta)^2 + cos(theta)^2"),
        ("v|v| |x - |y||", "v*abs(v)*abs(x - abs(y))"),
        ("x^2y", "x^2*y"),
        ("e^{-t} [a + b]", "e^(-t)*(a + b)"),
        ("if(x ≥ 1, 2, 3)", "if(x >= 1, 2, 3)"),
    ] {
        assert_eq!(parse(typed).unwrap().text(), meant);
    }
    for (typed, fault) in
        [("if(x, 1, 2)", SyntaxFault::Comparison), ("|x", SyntaxFault::Unclosed), ("x 2", SyntaxFault::AfterValue)]
    {
        assert_eq!(parse(typed).unwrap_err(), fault, "{typed}");
    }
}

/// Whether a program of these operations gives the bits that they give one at a time. Each picks its kind and two earlier
/// nodes, mostly recent ones, so that there are long chains as well as shared results.
fn program_keeps_the_bits<R: Real>(choices: &[(usize, usize, usize)], inputs: [f64; 3]) -> bool {
    use Binary::*;
    let mut graph = Graph::in_precision_of::<R>().verbatim();
    let mut nodes: Vec<NodeId> = inputs.iter().map(|_| graph.input()).collect();
    let constants = [0.0, -0.0, 1.0, -1.0, 0.1, -2.7].map(|value| graph.constant(value));
    for &(kind, a, b) in choices {
        let recent = nodes[nodes.len() - 1 - (a % 5).saturating_sub(2)];
        let (any, constant) = (nodes[b % nodes.len()], constants[a % constants.len()]);
        let [first, second] = if b % 2 == 0 { [recent, any] } else { [any, recent] };
        let weighted = graph.binary(Mul, any, constant);
        nodes.push(match kind {
            0..=5 => graph.binary([Add, Sub][kind % 2], recent, weighted),
            6 => weighted,
            7..=15 => graph.binary([Add, Sub, Sub, Mul, Mul, Div, Pow, Atan2, Min][kind - 7], first, second),
            16 => {
                let minus = graph.unary(Unary::Neg, first);
                graph.binary(Div, minus, second)
            }
            _ => graph.unary([Unary::Neg, Unary::Sqrt, Unary::Sin, Unary::Abs][kind % 4], first),
        });
    }
    let outputs: Vec<NodeId> = nodes.iter().rev().step_by(13).copied().collect();
    let program = Program::new(&mut graph, &outputs);
    let mut quick = graph.registers::<R>();
    quick[..3].copy_from_slice(&inputs.map(R::of));
    let (mut slow, mut together): (Vec<R>, Vec<[f64; 2]>) =
        (quick.clone(), quick.iter().map(|value| [value.wide(); 2]).collect());
    program.run(&mut quick);
    program.run_together(&mut together);
    graph.evaluate(&mut slow);
    let same = |a: f64, b: f64| a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan());
    outputs.iter().map(|output| output.index()).all(|place| {
        same(quick[place].wide(), slow[place].wide())
            && (R::EPSILON > f64::EPSILON || same(together[place][1], slow[place].wide()))
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_program_rounds_each_operation_as_it_would_be_alone(
        choices in prop::collection::vec((0..21_usize, 0..30_usize, 0..1000_usize), 1..60),
        inputs in prop::array::uniform3(prop_oneof![4 => 0.1..3.0, 1 => -3.0..3.0, 1 => Just(0.0), 1 => Just(-0.0)]),
    ) {
        prop_assert!(program_keeps_the_bits::<f64>(&choices, inputs) && program_keeps_the_bits::<f32>(&choices, inputs));
    }
}
