//! One step of the tracked particle, in the method's own names.

use std::ops::Range;

use super::forces::ForceTerms;
use super::term::{Expression, Notation};
use super::{Line, Terms};
use crate::base::i18n::tr;
use crate::formula::Unary;
use crate::methods::stepper::{Trace, TracedValue, Work};
use crate::run::StepTrace;
use crate::system::World;

pub(super) struct ParticleTerms<'a> {
    world: &'a World,
    trace: &'a Trace,
    forces: ForceTerms<'a>,
    notation: Notation,
}

impl<'a> ParticleTerms<'a> {
    pub(super) fn new(world: &'a World, step: &'a StepTrace, notation: Notation) -> Self {
        Self { world, trace: &step.traces[0], forces: ForceTerms::new(world, &step.before.state, notation), notation }
    }
}

impl Terms for ParticleTerms<'_> {
    fn shown(&self) -> Range<usize> {
        0..1
    }

    fn followed(&self) -> (Range<usize>, [String; 2]) {
        (0..self.world.dimension(), ["x", "v"].map(String::from))
    }

    fn given(&self) -> Vec<Expression> {
        let Trace { t, dt, k, from, .. } = *self.trace;
        let state = [Expression::vector("x", from.0), Expression::vector("v", from.1)];
        let scalars = [("t", t), ("dt", dt), ("k", k)].map(|(name, value)| Expression::scalar(name, value));
        state.into_iter().chain(scalars).chain(self.forces.constants()).collect()
    }

    fn name(&self, value: &TracedValue, _: usize) -> Expression {
        Expression::Name(value.clone())
    }

    fn label(&self, name: &str, _: usize) -> String {
        self.notation.name(name)
    }

    fn formulas(&self, row: usize, _: usize) -> (Vec<Expression>, Vec<Line>) {
        let (line, forces) = (&self.trace.lines[row], &self.forces);
        let formulas = match &line.work {
            Work::Formula(formula) => vec![formula.into()],
            Work::Call { damped, arguments, at, neighbours } => {
                let arguments = arguments.each_ref().map(Expression::from);
                let call = Expression::Call(if *damped { "a" } else { "f" }, arguments.to_vec());
                let (springs, parts) = forces.pulls(*at, neighbours);
                return (vec![call, forces.law(arguments, *damped, springs)], parts);
            }
            Work::Solve { arguments } => {
                let [x, v, t, reach, h] = arguments.each_ref().map(Expression::from);
                let unknown = Expression::Unknown(line.result.clone());
                let arguments = [x + unknown.clone() * reach, unknown, t];
                let call = Expression::Call("a", arguments.to_vec());
                let opened = forces.is_self_contained().then(|| forces.law(arguments, true, Vec::new()));
                [call].into_iter().chain(opened).map(|acceleration| v.clone() + acceleration * h.clone()).collect()
            }
            Work::WithoutSprings { arguments } => {
                vec![forces.law_with(arguments.each_ref().map(Expression::from), true, Vec::new())]
            }
            Work::Projection { predicted, .. } => {
                forces.projection(predicted.into(), Expression::scalar("dt", self.trace.dt)).into_iter().collect()
            }
            Work::SolveFirstOrder { .. } | Work::Stage { .. } | Work::Recall => Vec::new(),
        };
        (formulas, Vec::new())
    }

    /// What a line called `factor` or `divisor` stands in for.
    fn beside(&self, result: &TracedValue, line: &Line) -> Vec<Line> {
        let (trace, notation) = (self.trace, self.notation);
        let exact = (-Expression::scalar("k", trace.k) * Expression::scalar("dt", trace.dt)).apply(Unary::Exp);
        let exact = Line::aside(notation, &exact, (-trace.k * trace.dt).exp());
        match result.name.as_str() {
            _ if result.is_vector || line.formulas.first() == Some(&exact.name) => Vec::new(),
            "factor" => vec![exact],
            "divisor" => {
                let reciprocal = Expression::Number(1.0) / Expression::Name(result.clone());
                vec![Line::aside(notation, &reciprocal, result.value.x.recip()), exact]
            }
            _ => Vec::new(),
        }
    }

    fn notes(&self) -> Vec<String> {
        let (world, track) = (self.world, self.world.model().track);
        let rests = world.resting.iter().any(|entry| entry % world.count() == track);
        let all = [(world.is_pinned(track), tr!(this_particle_is_pinned)), (rests, tr!(particle_rests_on_a_wall))];
        all.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.to_owned()).collect()
    }

    fn particle_name(&self, particle: usize) -> Option<&str> {
        Some(&self.world.model().particles.get(particle)?.name)
    }
}
