use super::*;
use crate::base::progress::Budget;
use crate::figure::{Column, Figure, Row, Style, Theme, lay_out};
use crate::scenario::BUILTINS;

fn at(name: &str, changes: &[(&str, &str)], step: u64) -> Timeline {
    let change = |scenario: Scenario, (key, value): &(&str, &str)| scenario.with(key, value).unwrap();
    let mut timeline = Timeline::new(&changes.iter().fold(Scenario::builtin(name).unwrap(), change));
    timeline.seek(step, Budget::UNLIMITED);
    timeline
}

fn run(timeline: &Timeline) -> ParticleRun<'_> {
    ParticleRun::of(timeline).unwrap()
}

fn summaries(timeline: &Timeline) -> Vec<String> {
    panels(timeline, &Options::default()).into_iter().map(|panel| panel.summary).collect()
}

/// How many cells of the first lane's cloth are drawn as sheet.
fn cells(timeline: &Timeline) -> usize {
    let panels = panels(timeline, &Options::default());
    let mesh = panels[0].layers.iter().find_map(|layer| if let Layer::Mesh(mesh) = layer { Some(mesh) } else { None });
    mesh.unwrap().faces.iter().filter(|face| face.corners[1] != face.corners[2]).count()
}

#[test]
fn every_builtin_is_drawn_in_a_frame_that_holds_still() {
    let options = Options { trails: Some(true), forces: Some(true), ..Options::default() };
    for builtin in BUILTINS.iter().filter(|builtin| !builtin.has_equations()) {
        let mut timeline = at(builtin.name, &[("methods", "verlet")], 0);
        let first = Stage::of(&run(&timeline), &options);
        timeline.seek(8, Budget::UNLIMITED);
        assert_eq!(Stage::of(&run(&timeline), &options), first, "{}", builtin.name);
        let start =
            timeline.scenario().system().as_particles().unwrap().particles.iter().filter(|particle| !particle.pinned);
        assert!(start.into_iter().all(|particle| first.contains(first.place(particle.position))), "{}", builtin.name);
        let figure = Figure::lanes(vec![Row::shared(1.0)], vec![Column::new(panels(&timeline, &options))]);
        assert_eq!(lay_out(&figure, [150.0, 150.0], &Style::new(Theme::Dark, 13.0)).panels.len(), 1);
    }
}

#[test]
fn a_point_of_the_stage_leads_back_to_its_position() {
    for name in ["oscillator", "hanging", "free-fall", "chain", "ball", "cloth"] {
        let timeline = at(name, &[], 0);
        let options = Options { camera: Camera::default().moved(70.0, -50.0, 1.7), ..Options::default() };
        let stage = Stage::of(&run(&timeline), &options);
        let model = timeline.scenario().system().as_particles().unwrap();
        let position =
            model.particles[timeline.scenario().system().as_particles().unwrap().track].position + 0.1 * Vector::X;
        assert!(stage.position(stage.place(position), position, model.dimension).distance(position) < 1e-9, "{name}");
        assert!(stage.direction(model.gravity()).y <= 0.0, "gravity points up in {name}");
    }
}

#[test]
fn a_lane_that_runs_away_zooms_out_to_keep_its_mass_in_view() {
    let timeline = at("undamped", &[("dt", "0.1")], 30);
    let run = run(&timeline);
    let place = |stage: Stage| stage.place(Moment::of(&run, &run.now().lanes()[0]).position(0));
    let [shared, own] = [Stage::of(&run, &Options::default()), Stage::of_lane(&run, &Options::default(), 0)];
    assert!(!shared.contains(place(shared)) && own.contains(place(own)));
    assert_eq!(Stage::of_lane(&run, &Options::default(), 4), shared);
}

#[test]
fn a_cut_thread_opens_the_two_cells_beside_it() {
    let whole = at("cloth", &[("methods", "verlet")], 0);
    assert_eq!(cells(&whole), 14 * 14);
    for ends in [["c5r5", "c6r5"], ["c9r3", "c9r4"]] {
        let cut = whole.scenario().edit(|edit| {
            edit.add_event(0, [("cut", ends.into_iter().collect())]);
            Ok(())
        });
        assert_eq!(cells(&Timeline::new(&cut.unwrap())), 14 * 14 - 2);
    }
}

#[test]
fn on_cloth_explicit_euler_explodes_where_verlet_holds() {
    let scenes = summaries(&at("cloth", &[("methods", "explicit-euler,verlet")], 360));
    assert!(scenes[0].contains("exploded") && !scenes[1].contains("exploded"), "{scenes:?}");
}

#[test]
fn at_sixty_steps_a_second_only_implicit_euler_stays_calm() {
    let timeline = at("cloth", &[("dt", "1/60"), ("methods", "explicit-euler,verlet,implicit-euler")], 30);
    let scenes = summaries(&timeline);
    assert!(scenes[..2].iter().all(|scene| scene.contains("exploded")), "{scenes:?}");
    let calm = &timeline.now().lanes()[2];
    assert!(
        calm.stop().is_none()
            && calm.dynamics().as_particles().unwrap().energy(calm.state(), None) < timeline.setup().starting_energy
    );
}

#[test]
fn the_blow_tears_a_hole_and_leaves_the_sheet_hanging() {
    let mut timeline = at("tearing", &[("methods", "verlet")], 149);
    assert_eq!(cells(&timeline), 20 * 16);
    timeline.seek(300, Budget::UNLIMITED);
    assert!((15..60).contains(&(20 * 16 - cells(&timeline))), "{}", cells(&timeline));
}
