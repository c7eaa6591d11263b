//! What colours mean, and the curves of several unknowns.

use super::*;

#[test]
fn a_colour_means_one_thing_and_no_two_curves_look_alike() {
    let methods = "euler,euler@x2,linear-damping,midpoint,kutta-3";
    let scenario = builtin("undamped", &[("dt", "0.05"), ("steps", "12"), ("methods", methods)]);
    let hues: Vec<usize> = (0..5).map(|lane| ink(&scenario, lane).hue().unwrap()).collect();
    assert!(hues[..4] == [0, 0, 1, 8] && !hues[..4].contains(&hues[4]) && ink(&scenario, 0) != ink(&scenario, 1));
    let several = |view: View| View { y: ["kinetic", "potential", "energy"].map(String::from).into(), ..view };
    for view in in_each_layout(PlotKind::offered().filter(|kind| *kind != PlotKind::Path)).into_iter().map(several) {
        let (figure, drawing) = made(&scenario, &view);
        for frame in &drawing.panels {
            let results =
                figure.panel(frame.id).unwrap().series().filter(|series| series.role == Role::Measured && series.line);
            for series in results.filter(|series| series.paint.ink != Ink::Reference) {
                assert_eq!(hues.contains(&series.paint.ink.hue().unwrap()), !series.is_a_quantity, "{view:?}");
            }
            let mut looks = Vec::new();
            for item in &drawing.items[frame.content.clone()] {
                if let Item::Lines { stroke, series: Some(name), .. } = item
                    && scenario.lanes().iter().any(|lane| name.starts_with(&lane.name()))
                    && stroke.colour.alpha == 255
                {
                    assert!(!looks.contains(&(stroke.colour, &stroke.dash)), "{name} in {view:?}");
                    looks.push((stroke.colour, &stroke.dash));
                }
            }
        }
    }
}

#[test]
fn a_system_shows_each_unknown_over_its_own_reference_with_its_name_at_the_curve() {
    let scenario = typed(SIR, "dt = 0.5; duration = 80; methods = 'rk4'");
    for medium in [Medium::Still, Medium::Screen] {
        let (figure, drawing) = made(&scenario, &View { medium, ..View::usual(&scenario) });
        let [s, i, r] = references(&figure)[..] else { panic!() };
        // The population is constant, and S = S₀·exp(−5R).
        for ((s, i), r) in s.points.iter().zip(i.points.iter()).zip(r.points.iter()) {
            assert!((s[1] + i[1] + r[1] - 1.0).abs() < 1e-9 && (s[1] - 0.99 * (-5.0 * r[1]).exp()).abs() < 1e-7);
        }
        let frame = &drawing.panels[0];
        for (truth, lane) in
            [s, i, r].into_iter().zip(figure.columns[0].panels[0].series().filter(|series| series.is_a_quantity))
        {
            assert!(
                truth.paint.ink == Ink::Pale(lane.paint.ink.hue().unwrap())
                    && (lane.points[160][1] - truth.points.last().unwrap()[1]).abs() < 1e-5
            );
            let tags = drawing.items[frame.content.clone()]
                .iter()
                .filter_map(|item| if let Item::Text(text) = item { Some(text) } else { None });
            let tag = tags.into_iter().find(|text| crate::figure::without_math(&text.text) == lane.tag).unwrap();
            let gap = |series: &Series| {
                series
                    .points
                    .iter()
                    .map(|point| frame.page(*point))
                    .map(|[x, y]| (x - tag.at[0]).hypot(y - tag.at[1]))
                    .fold(f64::MAX, f64::min)
            };
            assert!(
                [s, i, r].into_iter().all(|other| gap(other) >= gap(truth)) && gap(truth) < 20.0 && tag.line.is_some(),
                "{}",
                lane.tag
            );
        }
    }
    let following = scenario.with("track", "S").unwrap();
    assert_eq!(references(&made(&following, &still(PlotKind::Position)).0).len(), 1);
}
