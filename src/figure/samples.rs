//! Figures for tests, with the troubles that real ones have.

use std::f64::consts::TAU;

use super::*;

const NAMES: [&str; 5] = ["Explicit Euler", "1 − k·dt", "1/(1 + k·dt)", "Verlet", "RK4"];

fn sampled(count: usize, end: f64, point: impl Fn(f64) -> Point) -> Points {
    (0..=count).map(|index| point(end * index as f64 / count as f64)).collect()
}

/// A damped wave, a little wrong in each lane and growing in the first.
fn wave(lane: usize, t: f64) -> Point {
    let size = (t * if lane == 0 { 0.8 } else { -1.0 }).exp();
    let (sin, cos) = (TAU * t * (1.0 + [-0.06, 0.05, 0.04, 0.017, 0.0][lane % 5])).sin_cos();
    [size * cos, -size * sin]
}

fn drift(lane: usize, t: f64) -> f64 {
    match lane {
        0 => (1.733 * t).exp() - 1.0,
        _ => [0.1, 0.3, 0.2, 0.03, 0.0004][lane % 5] * (-t).exp() * ((TAU * 2.0 * t).cos() - (-t).exp().max(0.4)),
    }
}

fn time() -> Axis {
    Axis::new("time t (s)")
}

fn curve(lane: usize, points: Points) -> Series {
    let name = NAMES.get(lane).map_or_else(|| format!("Semi-implicit Euler {lane}"), |name| (*name).to_owned());
    Series::line(points, Ink::Hue(lane)).label(name).runaway(lane == 0)
}

pub(crate) fn lanes(count: usize, steps: usize, duration: f64, cursor: f64) -> Figure {
    let exact = sampled(steps.max(400), duration, |t| [t, wave(4, t)[0]]);
    let column = |lane| {
        let ink = Ink::Hue(lane);
        let x = wave(lane, cursor)[0];
        let coil = sampled(14, 14.0, |i| {
            [-2.0 + (x + 2.0) * i / 14.0, if (2.0..13.0).contains(&i) { i % 2.0 * 0.6 - 0.3 } else { 0.0 }]
        });
        let scene = Panel::new(Axis::hidden().range(-2.2, 1.6), Axis::hidden().range(-1.0, 1.0))
            .hands_on()
            .with(Shape::path(vec![[-2.0, -0.7], [-2.0, 0.7]], Ink::Muted).width(2.0))
            .with(Shape::path(coil.to_vec(), Ink::Muted).width(0.7))
            .with(Shape::circle([wave(4, cursor)[0], 0.0], Length::Em(0.7), Ink::Reference).hollow())
            .with(Shape::circle([x, 0.0], Length::Em(0.55), ink));
        let grown = |value: &dyn Fn(f64) -> f64| {
            curve(lane, sampled(steps, duration, |t| [t, value(t)])).shown(Shown::UpTo(cursor))
        };
        let position = grown(&|t| wave(lane, t)[0]).dots(Dots::Every);
        let name = position.label.clone();
        let position = Panel::new(time(), Axis::new("position x (m)"))
            .summary(format!("Position of {name}"))
            .with(position)
            .with(Series::reference(exact.clone()).label("analytic"))
            .with(Layer::Cursor(cursor));
        let mut drift = Panel::new(time(), Axis::new("energy drift (of E₀)").percent().including(0.0))
            .with(grown(&|t| drift(lane, t)))
            .with(Layer::Cursor(cursor));
        if lane == 0 && duration > 400.0 {
            drift.add(Layer::Note("diverged at step 1019".to_owned(), Ink::Bad));
        }
        let column = Column::new(vec![scene, position, drift]).heading(
            name,
            ink,
            if lane == 2 { "same as 1 − k·dt" } else { "" },
        );
        let (ratio, trouble) = if lane == 0 { ("78,000×", "unstable") } else { ("0.60×", "") };
        let values = vec![[ratio, "the true energy"].map(String::from)];
        Column {
            readout: Some(Readout {
                values, trouble: trouble.into(), widest: "880,000×".into(), ..Readout::default()
            }),
            ..column
        }
    };
    Figure::lanes(vec![Row::shared(0.35), Row::shared(1.2), Row::own_scales(1.0)], (0..count).map(column).collect())
}

fn overlay(x: Axis, y: Axis, points: impl Fn(usize) -> Points) -> Panel {
    (0..5).fold(Panel::new(x, y), |panel, lane| panel.with(curve(lane, points(lane))))
}

pub(crate) fn drifts() -> Figure {
    let y = Axis::new("energy drift (of E₀)").percent().scale(Scale::SymLog(1e-4));
    Figure::single(overlay(time(), y, |lane| sampled(300, 3.0, |t| [t, drift(lane, t)])))
}

fn convergence() -> Figure {
    let mut panel =
        Panel::new(Axis::new("time step dt (s)").scale(Scale::Log), Axis::new("error (m)").scale(Scale::Log));
    for (lane, order) in [1, 1, 1, 2, 4].into_iter().enumerate() {
        let error = |dt: f64| [dt, dt.powi(order) * 30.0 / (1 + lane * lane) as f64 + 1e-14];
        panel.add(curve(lane, sampled(12, 4.0, |e| error(10f64.powf(e - 5.0)))).dots(Dots::Every).runaway(false));
        panel.add(Label::new(error(1e-3), format!("slope {order}.00"), Ink::Hue(lane)));
    }
    panel.add(Series::theory(vec![[1e-4, 1e-11], [0.1, 1e-2]], Ink::Muted).label("∝ dt³"));
    Figure::single(panel.with(Guide::horizontal(1e-14, "round-off")).with(Guide::vertical(0.03, "your dt")))
}

fn tiles(panel: impl Fn(usize) -> Panel) -> Figure {
    Figure::grid((0..5).map(|lane| Column::new(vec![panel(lane)]).heading(NAMES[lane], Ink::Hue(lane), "")).collect())
}

fn phase() -> Figure {
    tiles(|lane| {
        Panel::new(Axis::new("x (m)"), Axis::new("v/ω (m)"))
            .equal_aspect()
            .with(Series::reference(sampled(400, 3.0, |t| wave(4, t))).label("analytic"))
            .with(curve(lane, sampled(30, 3.0, |t| wave(lane, t))).dots(Dots::Every).head())
    })
}

fn maps() -> Figure {
    tiles(|lane| {
        let growth = |h: f64, q: f64| match lane {
            0 => (h * h - q).max(q - 2.0 - h * h / 2.0),
            1 => (q - 1.0).max(h * h * (1.0 - q) - 2.0 * (2.0 - q)),
            2 => h * h - 4.0 - 2.0 * q,
            3 => f64::from(u8::from(h > 2.0)) - 0.5,
            _ => ((h - 1.5).hypot(q - 1.5) - 1.0).abs() - 0.6,
        };
        let values: Vec<f64> =
            (0..64 * 64).map(|i| growth(f64::from(i % 64) / 15.75, f64::from(i / 64) / 15.75)).collect();
        let field = ScalarField { x: [0.0, 4.0], y: [0.0, 4.0], columns: 64, values: &values };
        Panel::new(Axis::new("ω·dt"), Axis::new("k·dt"))
            .with(Region::below(field, 0.0, Ink::Hue(lane)))
            .with(Shape::circle([0.63, 0.2], Length::Em(0.3), Ink::Text))
            .with(Label::new([0.63, 0.2], "you are here", Ink::Text))
    })
}

fn scenes() -> Figure {
    tiles(|lane| {
        let panel =
            Panel::new(Axis::hidden().range(0.0, 8.0), Axis::hidden().range(0.0, 6.0).reversed()).equal_aspect();
        if lane > 0 {
            return panel
                .with(Shape::polygon(
                    vec![[0.0, 0.0], [8.0, 0.0], [8.0, 6.0], [4.0, 5.0], [0.0, 6.0]],
                    Ink::Muted.faded(0.15),
                ))
                .with(Shape::circle([2.0 * lane as f64, 2.0], Length::Data(0.5), Ink::Hue(lane)))
                .with(Arrow::new([2.0, 2.0], [2.0, 4.0], Ink::Text, "gravity"))
                .with(Arrow::new([2.0, 2.0], [5.0, 1.0], Ink::Good, "wind"));
        }
        let vertex =
            |i: u32| [f64::from(i % 12) * 0.8 + (f64::from(i / 12) * 0.6).sin(), f64::from(i / 12) * 0.5 + 0.3];
        let face = |i: u32| Face::quad([i, i + 1, i + 13, i + 12], [200, 60 + i as u8, 40]);
        let mut faces: Vec<Face> = (0..120).filter(|i| i % 12 < 11 && *i != 50).map(face).collect();
        faces.extend([Face::line([0, 131], [0; 3]), Face::quad([0, 1, 999, 999], [0; 3])]);
        panel.with(Mesh { vertices: (0..132).map(vertex).collect(), faces })
    })
}

fn extremes() -> Figure {
    let line =
        |points: Vec<Point>, y: Axis| Column::new(vec![Panel::new(time(), y).with(Series::line(points, Ink::Hue(1)))]);
    let y = || Axis::new("y");
    let columns = vec![
        line(vec![[0.0, -1e-17], [1.0, 3e-17]], y()),
        line(vec![[0.0, 5.0], [0.5, 5.0 + 3e-12], [1.0, 5.0 - 1e-12]], y()),
        line(vec![[0.0, -f64::MAX], [0.4, f64::MAX], [0.5, f64::NAN], [0.6, f64::INFINITY], [1.0, 0.0]], y()),
        line(vec![[0.0, 0.0], [0.1, 1e-300], [1.0, 1e300]], y().scale(Scale::Log)),
        line(vec![[0.0, 2.0], [1.0, 2.0]], y()),
        line(vec![], y()),
    ];
    Figure { rows: vec![Row::own_scales(1.0)], ..Figure::grid(columns) }
}

pub(crate) const AWKWARD: &str = "a < b & 5% _x_ $y$ \\end{axis} ]]> #1 ~^^M \"q\" \u{0}\u{1b}\u{ffff} é ą 😀";

/// Each with a name.
pub(crate) fn all() -> Vec<(&'static str, Figure)> {
    let caption = "ω = 6.283 rad/s, damping = 2 /s, dt = 0.1 s, x₀ = 1 m, v₀ = 0";
    let positions = |steps, end| {
        overlay(time(), Axis::new("position x (m)"), |lane| sampled(steps, end, |t| [t, wave(lane, t)[0]]))
    };
    let mut chinese = lanes(5, 30, 3.0, 1.7)
        .title("阻尼振子：五种数值积分方法（显式欧拉法、半隐式欧拉法）与解析解的比较，".repeat(3));
    chinese.columns[0].heading = Some(Heading {
        name: "显式欧拉法".into(),
        ink: Ink::Shade { hue: 0, place: 1, count: 2 },
        detail: "与 RK4 相同".into(),
        about: String::new(),
    });
    vec![
        ("lanes", lanes(5, 30, 3.0, 3.0)),
        ("long-run", lanes(5, 3000, 1000.0, 1000.0).title("A lane that diverges").caption(caption)),
        ("twelve", lanes(12, 30, 3.0, 2.0)),
        ("two", lanes(2, 180, 3.0, 2.0).title(AWKWARD)),
        ("chinese", chinese),
        ("drift", drifts().title("Energy drift of five methods on a damped oscillator, ".repeat(3)).caption(caption)),
        (
            "position",
            Figure::single(
                positions(600, 6.0)
                    .with(Series::reference(sampled(600, 6.0, |t| [t, wave(4, t)[0]])).label("analytic")),
            ),
        ),
        ("convergence", convergence().title("Order is a slope")),
        ("phase", phase()),
        ("maps", maps()),
        ("scenes", scenes()),
        ("extremes", extremes()),
    ]
}
