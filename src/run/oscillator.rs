//! Steps of one mass on a linear spring. The loop is compiled once for each method, with the state in registers.

use std::marker::PhantomData;

use super::lane_state::LaneState;
use super::marks::Sample;
use super::stepping::Batch;
use super::{Setup, Stop};
use crate::formula::Real;
use crate::methods::stepper::{Driver, Single, Step, Trace, traced};
use crate::scenario::LaneSpec;
use crate::system::{Oscillator, Reading, Vector};

/// Scenarios bound their parameters, so below this size an oscillator's energy cannot overflow.
const SAFE: f64 = 1e60;

pub(super) fn run<R: Real>(
    lane: &mut LaneState,
    system: Oscillator,
    setup: &Setup,
    spec: &LaneSpec,
    batch: Batch,
) -> Result<(), Stop> {
    let followed = setup.scenario.system().coordinates[0].entry;
    spec.method.drive(Loop::<R> { lane, system, spec, batch, followed, precision: PhantomData })
}

/// Takes one step, and records it.
pub(super) fn trace<R: Real>(lane: &mut LaneState, system: Oscillator, spec: &LaneSpec, t: f64, dt: f64) -> Trace {
    let at = system.particle;
    let mut single = Single::<R>::new(&system, lane.state.x[at], lane.state.v[at], dt);
    single.load(&lane.memory);
    single.t = R::of(t);
    let ((x, v), trace) = traced(&spec.method, &mut single, at, &[]);
    lane.state.x[at] = x.0.wide();
    lane.state.v[at] = v.0.wide();
    trace
}

struct Loop<'a, 'b, R> {
    lane: &'a mut LaneState,
    system: Oscillator,
    spec: &'a LaneSpec,
    batch: Batch<'b>,
    /// The particle that plots follow, which may be an anchor.
    followed: usize,
    precision: PhantomData<R>,
}

impl<R: Real> Driver for Loop<'_, '_, R> {
    type Output = Result<(), Stop>;

    fn drive<M: Step>(self, method: &M) -> Result<(), Stop> {
        let Self { lane, system, spec, batch: Batch { stretch, mut steps, parts, mut marks }, followed, .. } = self;
        let at = system.particle;
        let anchor = (followed != at).then(|| Vector::new(lane.state.x[followed], 0.0, 0.0));
        let dt = spec.own_dt(stretch.dt);
        let mut single = Single::<R>::new(&system, lane.state.x[at], lane.state.v[at], dt);
        single.load(&lane.memory);

        // The usual oscillator gets a loop that calls nothing, so that no number has to leave its register.
        if cfg!(not(target_arch = "wasm32"))
            && marks.is_none()
            && spec.substeps == 1
            && let Some(plain) = system.without_rare_forces()
        {
            let mut quick = single.on(&plain);
            for step in steps.clone() {
                quick.advance(method, stretch.time(step));
                // This changes no number. It keeps the compiler from packing x and v into one register, where the
                // shuffles between them make a step half as slow again.
                if !quick.x.wide().is_finite() {
                    quick.x = std::hint::black_box(quick.x);
                }
            }
            // Otherwise the steps are taken again below, to find the one that failed.
            if quick.x.wide().abs() < SAFE && quick.v.wide().abs() < SAFE {
                (single, steps) = (quick.on(&system), 0..0);
            }
        }
        for step in steps {
            for t in spec.own_steps(stretch, step, parts.clone()) {
                single.advance(method, t);
            }
            let x = single.x.wide();
            let v = single.v.wide();
            if !system.energy(x, v).is_finite() {
                return Err(Stop::Diverged(step + 1));
            }
            if let Some(marks) = &mut marks {
                let reading = system.reading(x, v);
                let reading = anchor.map_or(reading, |x| Reading { x, v: Vector::ZERO, ..reading });
                marks.samples.push(Sample {
                    reading,
                    ledger: lane.ledger,
                    evaluations: lane.evaluations + single.evaluations,
                });
            }
        }
        lane.state.x[at] = single.x.wide();
        lane.state.v[at] = single.v.wide();
        lane.survey = None;
        lane.evaluations += single.evaluations;
        single.store(&mut lane.memory);
        Ok(())
    }
}
