use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::system::{Action, Event, Schedule, State};

/// Property tests are seeded, quick, and leave no files.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..ProptestConfig::default() }
}

/// Seven particles, the first pinned, joined at random.
pub(super) fn networks() -> impl Strategy<Value = Model> {
    let particles = prop::collection::vec((prop::array::uniform3(-2.0..2.0), 0.2..3.0), 7);
    let springs = prop::collection::vec((0..7usize, 1..7usize, 1.0..50.0, 0.1..2.0), 1..25);
    (1..=3usize, particles, springs).prop_map(|(dimension, particles, springs)| {
        let mask = [Vector::X, Vector::X + Vector::Y, Vector::ONE][dimension - 1];
        let mut particles: Vec<Particle> = particles
            .into_iter()
            .map(|(position, mass)| Particle { mass, ..Particle::at("", Vector::from(position) * mask) })
            .collect();
        particles[0].pinned = true;
        let springs = springs
            .into_iter()
            .map(|(a, gap, stiffness, rest_length)| Spring {
                rest_length,
                ..Spring::between(&particles, [a, (a + gap) % 7], stiffness)
            })
            .collect();
        Model {
            forces: Forces { gravity: Gravity(Vector::new(1.0, -9.0, 2.0) * mask), ..Forces::default() },
            ..Model::new(dimension, particles, springs, Arrangement::Particles)
        }
    })
}

fn forces(world: &World, state: &State) -> Vec<f64> {
    let mut a = vec![0.0; state.x.len()];
    world.acceleration(&state.x, &state.v, 0.0, &mut a);
    a.iter().enumerate().map(|(entry, a)| a * world.masses()[entry % world.count()]).collect()
}

fn nudged(state: &State, entry: usize, by: f64) -> State {
    let mut state = state.clone();
    state.x[entry] += by;
    state
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn force_is_minus_the_gradient_of_energy(model in networks()) {
        let (world, state) = World::start(Arc::new(model));
        let force = forces(&world, &state);
        for entry in (0..state.x.len()).filter(|entry| entry % 7 != 0) {
            let energy = |by| world.energy(&nudged(&state, entry, by), None);
            let gradient = (energy(1e-5) - energy(-1e-5)) / 2e-5;
            prop_assert!((force[entry] + gradient).abs() < 1e-5, "{} and {gradient}", force[entry]);
        }
    }

    #[test]
    fn stiffness_matrix_is_minus_the_derivative_of_force(model in networks()) {
        let (world, state) = World::start(Arc::new(model));
        let mut matrix = Jacobian::default();
        matrix.of_stiffness(&world, &state.x);
        let (mut unit, mut column) = (vec![0.0; state.x.len()], vec![0.0; state.x.len()]);
        unit[3] = 1.0;
        matrix.apply(&world, &unit, &mut column);
        let (ahead, behind) = (forces(&world, &nudged(&state, 3, 1e-6)), forces(&world, &nudged(&state, 3, -1e-6)));
        for entry in 0..column.len() {
            prop_assert!((column[entry] + (ahead[entry] - behind[entry]) / 2e-6).abs() < 1e-4);
        }
    }

    #[test]
    fn a_system_that_claims_to_be_linear_is(mut model in networks(), drag in prop::sample::select(&[0.0, 0.3][..])) {
        model.forces.quadratic_drag = QuadraticDrag(drag);
        let (world, state) = World::start(Arc::new(model));
        let at = |factor: f64| {
            let x: Vec<f64> = state.x.iter().enumerate().map(|(entry, x)| x + factor * (entry as f64).sin()).collect();
            forces(&world, &State { v: x.iter().map(|x| x * 3.0).collect(), x })
        };
        // Halfway between two states, a linear system has the mean of their forces.
        let [low, middle, high] = [-2.0, 0.5, 3.0].map(at);
        let bends = (0..low.len()).map(|entry| (low[entry] + high[entry] - 2.0 * middle[entry]).abs());
        prop_assert_eq!(world.is_linear(), bends.fold(0.0, f64::max) < 1e-9);
    }

    #[test]
    fn power_lost_is_minus_the_rate_of_change_of_energy(mut model in networks()) {
        model.forces.quadratic_drag = QuadraticDrag(0.3);
        model.forces.drive = Some(Drive { particle: 2, force: Vector::X, omega: 3.0, phase: 0.4 });
        model.springs.iter_mut().for_each(|spring| spring.dashpot = 0.7);
        for (index, particle) in model.particles.iter_mut().enumerate() {
            (particle.damping, particle.velocity) = (index as f64, particle.position * particle.mass);
        }
        let (mut world, mut state) = World::start(Arc::new(model));
        world.apply(&Action::Force { particle: None, force: Vector::X }, &mut state);
        let mut a = vec![0.0; state.x.len()];
        world.acceleration(&state.x, &state.v, 0.0, &mut a);
        let energy = |dt: f64| {
            let moved = |from: &[f64], rate: &[f64]| from.iter().zip(rate).map(|(from, rate)| from + rate * dt).collect();
            world.energy(&State { x: moved(&state.x, &state.v), v: moved(&state.v, &a) }, None)
        };
        let rate = (energy(1e-6) - energy(-1e-6)) / 2e-6;
        prop_assert!((rate + world.power_lost(&state, 0.0, None)).abs() < 1e-4);
    }
}

#[test]
fn a_spring_whose_ends_coincide_has_energy_and_no_force() {
    let particles = vec![Particle::at("a", Vector::ZERO), Particle::at("b", Vector::ZERO)];
    let spring = Spring { rest_length: 1.0, dashpot: 1.0, ..Spring::between(&particles, [0, 1], 10.0) };
    let (world, state) = World::start(Arc::new(Model::new(2, particles, vec![spring], Arrangement::Particles)));
    assert_eq!(world.energy(&state, None), 5.0);
    assert_eq!(forces(&world, &state), [0.0; 4]);
}

#[test]
fn time_is_piecewise_across_dt_events() {
    let schedule = Schedule::new(0.0, 0.1, vec![Event { step: 5, action: Action::Dt(0.05) }]);
    assert_eq!((schedule.time(5), schedule.time(15)), (0.5, 1.0));
    assert_eq!((schedule.dt(4), schedule.dt(5)), (0.1, 0.05));
    assert_eq!((schedule.step_at(0.3), schedule.step_at(1.0)), (3, 15));
}
