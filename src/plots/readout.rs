//! The value at the cursor, and the lane's state, in words.

use super::kind::{Drawer, Recorded};
use super::lanes::Context;
use super::timed::{self, ROUND_OFF, TimedQuantity};
use super::trend::Trend;
use super::{PlotKind, View, formulas, legend, step_size, theory};
use crate::analysis::theory::Growth;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{Listing, Point, Readout, Series};
use crate::run::{Quantity, Timeline};

/// A lane in trouble has blown up once it has gained so many times the energy that the system has.
const BLOWN_UP: f64 = 10.0;

/// A factor as it is read aloud: `0.60×`, `180×` or `78,000×`.
fn factor_text(factor: f64) -> String {
    match factor {
        1e6.. => "> 10⁶×".to_owned(),
        999.5.. => {
            let whole = number::rounded(factor, 2) as u64;
            if whole < 1_000_000 { format!("{},{:03}×", whole / 1000, whole % 1000) } else { "10⁶×".to_owned() }
        }
        9.995.. => format!("{factor:.0}×"),
        0.1.. => format!("{factor:.2}×"),
        1e-4.. => format!("{}×", number::pretty(factor, 2)),
        0.0.. => "< 10⁻⁴×".to_owned(),
        _ => format!("{}×", number::pretty(factor, 2)),
    }
}

/// A drift as it is read aloud: `−24 %`, or `+180×` once a percentage would be absurd.
fn drift_text(drift: f64) -> String {
    match drift.abs() {
        size if size < ROUND_OFF * 1e3 => "0 %".to_owned(),
        size if drift >= 1e6 => factor_text(size),
        size if size >= 10.0 => format!("{}{}", if drift > 0.0 { "+" } else { "−" }, factor_text(size)),
        size => format!("{} %", number::signed(100.0 * drift, if size < 1.0 { 2 } else { 3 })),
    }
}

/// A recorded value of a quantity, with its unit.
fn written(timeline: &Timeline, quantity: &TimedQuantity, value: f64) -> String {
    match quantity.shown(timeline.setup(), value) {
        value if value.is_nan() => "–".to_owned(),
        value if quantity.recorded == Quantity::Excess => drift_text(value),
        value if quantity.recorded == Quantity::Ratio => factor_text(value),
        value => timeline
            .scenario()
            .system()
            .amount(number::pretty(value, if value.abs() < 1e6 { 4 } else { 2 }), quantity.unit),
    }
}

/// The value at the cursor of each of the unknowns that are shown together, with its name.
fn unknowns_now(context: &Context, lane: usize) -> Vec<[String; 2]> {
    let value = |entry: usize| number::pretty(context.rows[lane].quantity(Quantity::Unknown(entry)), 4);
    let unknowns = context.timeline.scenario().system().shown_unknowns().iter();
    unknowns.map(|unknown| [value(unknown.entry), formulas::name(&unknown.name)]).collect()
}

/// One lane's value of `kind` at the cursor. Kinds that have no single value give the drift.
pub(super) fn value(context: &Context, kind: PlotKind, lane: usize) -> String {
    let kind = match kind.drawer() {
        Drawer::Recorded(Recorded::Position) if let all @ [_, ..] = &unknowns_now(context, lane)[..] => {
            return all.iter().map(|[value, name]| format!("{name} = {value}")).collect::<Vec<String>>().join(", ");
        }
        Drawer::Recorded(quantity) => quantity,
        Drawer::Predicted(quantity) => return theory::value(context, kind, quantity, lane),
        Drawer::PhaseArea => return theory::area_value(context, lane),
        Drawer::StepSize => return step_size::value(context, lane),
        Drawer::Formula | Drawer::FormulaPlane => {
            let values = formulas::values_now(context, kind, lane).into_iter().map(|[value, _]| value);
            return values.collect::<Vec<String>>().join(", ");
        }
        Drawer::Lanes | Drawer::Scene | Drawer::Phase | Drawer::Profile | Drawer::Study(_) => Recorded::Drift,
    };
    let quantity = TimedQuantity::of(kind, context.timeline.setup(), context.axis);
    written(context.timeline, &quantity, context.rows[lane].quantity(quantity.recorded))
}

/// The numbers under a lane for the plot of `kind`, and the longest that one of them is expected to be.
fn values(context: &Context, kind: PlotKind, lane: usize) -> (Vec<[String; 2]>, String) {
    let setup = context.timeline.setup();
    let any_number = |unit: &'static str| setup.scenario.system().amount("−8.888×10⁻⁸", unit);
    // A lane that has stopped has no value now.
    let caption = |quantity: &str| match context.rows[lane].has_stopped() || context.reads_out_the_end() {
        true => tr!(last_quantity, quantity = quantity),
        false => tr!(quantity_now, quantity = quantity),
    };
    let named = match kind.drawer() {
        Drawer::StepSize => return (step_size::counts(context, lane), "8888888".to_owned()),
        Drawer::Formula => formulas::values_now(context, kind, lane),
        Drawer::Recorded(Recorded::Position) => unknowns_now(context, lane),
        _ => Vec::new(),
    };
    if !named.is_empty() || kind.drawer() == Drawer::Formula {
        let is_alone = named.len() == 1;
        // Its axis says what a lone value is, in the user's words or as mathematics.
        let caption = |name: &str| caption(if is_alone { tr!(the_value) } else { name });
        let values = named.into_iter().map(|[value, name]| [value, caption(&name)]).collect();
        return (values, any_number(if is_alone { "m/s" } else { "" }));
    }
    let value = value(context, kind, lane);
    let Drawer::Recorded(recorded) = kind.drawer() else {
        return (vec![[value, kind.title().to_lowercase()]], any_number("J"));
    };
    let recorded = timed::in_place_of(recorded, setup);
    let widest = any_number(TimedQuantity::of(recorded, setup, context.axis).unit);
    // Before the first step, no lane differs from the truth, and until that is worked out none is known to.
    let difference =
        if context.now.step() == 0 || setup.reference.is_pending() { String::new() } else { value.clone() };
    let (value, caption, widest) = match recorded {
        Recorded::Drift => (difference, tr!(energy_drift).to_lowercase(), "−8.8×10⁻⁸ %".to_owned()),
        Recorded::EnergyRatio => (difference, tr!(times_the_true_energy).to_owned(), "880,000×".to_owned()),
        Recorded::Error => (difference, caption(tr!(error)), widest),
        Recorded::Energy => (value, caption(tr!(energy_axis)), widest),
        Recorded::Position | Recorded::Velocity | Recorded::Momentum => {
            (value, caption(&kind.title_for(setup.scenario.system()).to_lowercase()), widest)
        }
    };
    (vec![[value, caption]], widest)
}

/// What the whole of a lane's curve of energy drift shows, once the cursor has come to its end.
fn trend(context: &Context, kind: PlotKind, lane: usize, is_in_trouble: bool) -> Option<Trend> {
    let (setup, recording) = (context.timeline.setup(), context.timeline.recording());
    let Drawer::Recorded(recorded) = kind.drawer() else { return None };
    let has_ended = context.rows[lane].step() == setup.scenario.steps() && !context.rows[lane].has_stopped();
    (has_ended && setup.scenario.steps() > 0 && !setup.reference.is_pending()).then_some(())?;
    let curve = |quantity: Quantity, height: &dyn Fn(f64) -> f64| -> Vec<Point> {
        let values = recording.column(lane, quantity).iter().map(|&value| height(value));
        let points = recording.column(lane, Quantity::Time).iter().zip(values).map(|(&t, height)| [t, height]);
        // The two sides of a jump lie between the steps, and have no drift.
        let is_kept = |(point, place): &(Point, &f64)| place.fract() == 0.0 || !point[1].is_nan();
        points.zip(recording.column(lane, Quantity::Step)).filter(is_kept).map(|(point, _)| point).collect()
    };
    let (curve, drift): (_, fn(f64) -> f64) = match timed::in_place_of(recorded, setup) {
        Recorded::Drift => (curve(Quantity::Excess, &|excess| setup.drift(excess)), |drift| drift),
        Recorded::EnergyRatio if setup.starting_energy > 0.0 => (curve(Quantity::Ratio, &f64::ln), f64::exp_m1),
        _ => return None,
    };
    let has_blown_up = is_in_trouble && context.rows[lane].quantity(Quantity::Drift) >= BLOWN_UP;
    if has_blown_up { Some(Trend::BlowsUp) } else { Trend::of(&curve, drift) }
}

/// Whether what a lane follows has not moved in several steps, while the true one has.
fn is_frozen(context: &Context, lane: usize) -> bool {
    let row = &context.rows[lane];
    let start = context.timeline.recording().column(lane, Quantity::Position(context.axis)).first();
    let is_still = row.step() >= 3 && row.velocity() == [0.0; 3] && start == Some(&row.position()[context.axis]);
    is_still && row.error().is_some_and(|error| error > 0.01 * context.timeline.setup().reference.range().max(1e-6))
}

/// Of the plot in `row`. Where there is none, as under a scene alone, it is of the energy drift.
pub(super) fn readout(context: &Context, row: Option<PlotKind>, lane: usize) -> Readout {
    let growth = Growth::of(context.timeline, lane, context.now.step());
    let mut ending = context.ending(lane);
    let planned = ending.take_if(|_| context.now.lanes()[lane].stop().is_some_and(crate::run::Stop::is_planned));
    // A drawn scene has those words already.
    let is_drawn =
        context.timeline.scenario().system().has_drawing && context.view.shown_rows().contains(&PlotKind::Scene);
    let (has_stopped, planned) = (ending.is_some(), planned.filter(|_| !is_drawn));
    let is_frozen = is_frozen(context, lane);
    let mut trouble = match ending {
        Some(ending) => ending,
        None if is_frozen => tr!(frozen).to_owned(),
        None => context.curves.theory.trouble(lane, growth, context.timeline.scenario()).to_owned(),
    };
    let kind = row.unwrap_or(PlotKind::Drift);
    let (mut values, widest) = values(context, kind, lane);
    // A frozen lane keeps its energy, however far that ends above the true one.
    let trend = trend(context, kind, lane, !trouble.is_empty()).filter(|_| !is_frozen);
    // Under "loses energy", a position that runs away would be read as an energy that does.
    if trend == Some(Trend::Loses) && trouble == tr!(runs_away) {
        trouble.clear();
    }
    let verdict = trend.map(|trend| trend.words(row.is_some())).or(planned).unwrap_or_default();
    for [value, _] in values.iter_mut().filter(|_| context.rows[lane].never_moved()) {
        *value = "–".to_owned();
    }
    Readout { values, widest, verdict, trouble, has_stopped }
}

/// The step that the point `index` of a lane's series stands for, in this column's plot of `kind`: the method, the
/// step, the time, and each value with its true one.
pub(crate) fn describe_step(
    timeline: &Timeline,
    view: &View,
    kind: PlotKind,
    (column, series, index): (usize, &Series, usize),
) -> Option<String> {
    let (setup, scenario, recording) = (timeline.setup(), timeline.scenario(), timeline.focused());
    if series.listing == Listing::None || view.plots_outcomes_in(kind) {
        let [x, y] = series.points.get(index)?.map(|value| number::pretty(value, 6));
        return Some(format!("{}\n({x}, {y})", [series.label.as_str(), &series.tag].join(" ").trim_end()));
    }
    if let Some(profile) = super::profile::shown_by(kind, scenario.system()) {
        let [index, value] = *series.points.get(index)?;
        return Some(format!(
            "{}\n{}[{index}] = {}",
            series.label,
            formulas::name(&profile.name),
            number::pretty(value, 6)
        ));
    }
    let lane = if series.is_a_quantity { column } else { legend::lane_of(scenario, series)? };
    if matches!(kind.drawer(), Drawer::Formula | Drawer::FormulaPlane) {
        return formulas::describe(timeline, view, kind, (lane, index));
    }
    let seconds = |time: f64| scenario.system().amount(number::pretty(time, 6), "s");
    if kind == PlotKind::StepSize {
        let [t, dt] = series.points.get(index)?.map(seconds);
        return Some(scenario.symbols().rename(&format!(
            "{}\n{}\ndt = {dt}",
            scenario.lanes()[lane].name(),
            scenario.system().clock.moment(t)
        )));
    }
    let at = |recorded: Quantity| recording.column(lane, recorded).get(index).copied();
    let t = at(Quantity::Time).filter(|_| recording.column(lane, Quantity::Time).len() == series.points.len())?;
    let (axis, moment) = (view.axis(scenario.system()), scenario.system().moment(number::pretty(t, 6)));
    let mut state = Default::default();
    let exact = setup.reference.read(t, &mut state);
    let line = |name: &str, value: f64, exact: Option<f64>| {
        let exact = exact.map(|exact| tr!(exact_in_brackets, value = number::pretty(exact, 6)));
        format!("{name} = {} {}", number::pretty(value, 6), exact.unwrap_or_default()).trim_end().to_owned()
    };
    let recorded = |kind: Recorded| {
        let quantity = TimedQuantity::of(kind, setup, axis);
        let value = at(quantity.recorded)?;
        Some(match quantity.recorded {
            Quantity::Excess => format!("{} = {}", quantity.label, drift_text(setup.drift(value))),
            _ => line(&quantity.label, value, exact.and_then(|exact| quantity.recorded.in_reading(&exact))),
        })
    };
    let plane = scenario.system().plane.as_ref().filter(|plane| !plane.is_slope_field);
    let lines = match (kind.drawer(), plane) {
        (Drawer::Recorded(Recorded::Drift), _) if timed::in_place_of(Recorded::Drift, setup) == Recorded::Drift => {
            vec![recorded(Recorded::Drift), recorded(Recorded::Energy)]
        }
        (Drawer::Recorded(Recorded::Position), _) if let all @ [_, ..] = scenario.system().shown_unknowns() => {
            let own = |unknown: &crate::system::Coordinate| {
                let exact = exact.and_then(|_| state.x.get(unknown.entry).copied());
                Some(line(&formulas::name(&unknown.name), at(Quantity::Unknown(unknown.entry))?, exact))
            };
            all.iter().map(own).collect()
        }
        (Drawer::Recorded(kind), _) => vec![recorded(kind)],
        (Drawer::Phase | Drawer::Scene, Some(plane)) => {
            let part = |axis: usize| {
                Some(line(
                    &crate::formula::greek::pretty(&plane.names[axis]),
                    at(Quantity::Plane(axis))?,
                    exact.map(|exact| exact.plane[axis]),
                ))
            };
            vec![part(0), part(1)]
        }
        (Drawer::Phase | Drawer::Scene, None) => vec![recorded(Recorded::Position), recorded(Recorded::Velocity)],
        (Drawer::Predicted(_), _) => vec![Some(line(kind.title(), series.points[index][1], None))],
        (Drawer::Formula | Drawer::FormulaPlane, _) => return None,
        (Drawer::PhaseArea | Drawer::Profile | Drawer::StepSize | Drawer::Lanes | Drawer::Study(_), _) => return None,
    };
    let when = match at(Quantity::Step)? {
        step if step.fract() == 0.0 => tr!(step_and_time, n = step, t = moment),
        _ => tr!(own_step_and_time, t = moment),
    };
    let text: Vec<String> =
        [scenario.lanes()[lane].name(), when].into_iter().chain(lines.into_iter().flatten()).collect();
    Some(scenario.symbols().rename(&text.join("\n")))
}

/// What a panel shows, for a screen reader.
pub(super) fn summary(context: &Context, kind: PlotKind, lanes: &[usize]) -> String {
    let live = summary_of_the_live_run(context, kind, lanes);
    match context.timeline.scenario().kept().len() {
        0 => live,
        kept => format!("{live}; {}", tr!(n_kept_runs, n = kept)),
    }
}

fn summary_of_the_live_run(context: &Context, kind: PlotKind, lanes: &[usize]) -> String {
    let (scenario, title) = (context.timeline.scenario(), kind.title_for(context.timeline.scenario().system()));
    if context.is_of_a_family() {
        let names: Vec<String> = lanes.iter().map(|&lane| scenario.lanes()[lane].name()).collect();
        return format!("{title}: {}; {}", names.join(", "), super::wording::family(scenario));
    }
    let one = |&lane: &usize| {
        let state = || [PlotKind::Position, PlotKind::Velocity].map(|kind| value(context, kind, lane)).join(", ");
        let words = context.ending(lane).unwrap_or_else(|| {
            if matches!(kind, PlotKind::Phase | PlotKind::Scene) { state() } else { value(context, kind, lane) }
        });
        format!("{}: {words}", context.label(lane))
    };
    let values = lanes.iter().map(one).collect::<Vec<String>>().join("; ");
    tr!(plot_at_step_n_values, plot = title, n = context.now.step(), values = values)
}
