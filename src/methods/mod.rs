//! The integration methods, one short file each, and the registry that everything lists them from.
//!
//! To add a method, write its file, declare it here and add a line to `registry!`.
//!
//! The file has a `step` function and an `ABOUT` constant, which names three messages: the method's name, a summary and
//! a short description. A Runge-Kutta method works on the whole state, as `rk4.rs` does. Only a method that treats
//! position and velocity differently names `x` and `v`, as `verlet.rs` does. The tests walk the registry and measure
//! the order that each method claims. Add it to the table in docs/methods.md too.

mod adams_bashforth_4;
mod bdf2;
mod drift_kick_drift;
mod explicit_euler;
mod exponential_damping;
mod family;
mod heun;
mod implicit_euler;
mod implicit_midpoint;
mod linear_damping;
mod method;
mod midpoint;
pub(crate) mod multistep;
mod newmark;
mod position_verlet;
mod reciprocal_damping;
mod rk23;
mod rk4;
mod rk45;
#[cfg(test)]
mod root_tests;
mod rows;
pub(crate) mod rule;
mod semi_implicit_euler;
mod start;
pub(crate) mod stepper;
pub(crate) mod tableau;
#[cfg(test)]
mod tests;
mod trapezoid;
mod tuning;
mod verlet;
mod xpbd;
mod yoshida4;

pub(crate) use family::Family;
pub(crate) use method::Method;
pub(crate) use start::Starter;
pub(crate) use tuning::{Tuned, Tuning};

use crate::base::text::names;
use crate::methods::stepper::{Driver, Next, Step, Stepper};
use crate::system::System;

/// What a method says about itself. Everything else about it is measured.
pub(crate) struct About {
    pub id: &'static str,
    /// Other names that files and flags may use.
    pub aliases: &'static [&'static str],
    pub family: Family,
    /// The order it claims; a test measures it.
    pub order: u8,
    /// Whether it treats position and velocity differently, so that every unknown must be of second order.
    pub needs_velocities: bool,
    pub name: fn() -> &'static str,
    pub summary: fn() -> &'static str,
    /// What it does, in the few words that fit under its name in a lane.
    pub in_brief: fn() -> &'static str,
}

macro_rules! registry {
    ($($variant:ident => $file:ident,)*) => {
        /// A built-in method. Its place in this list fixes its colour, dash and marker.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Builtin {
            $($variant,)*
        }

        impl Builtin {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant,)*];

            pub(crate) fn about(self) -> &'static About {
                match self {
                    $(Self::$variant => &$file::ABOUT,)*
                }
            }

            /// The text of the file that it is compiled from.
            pub(crate) fn source(self) -> &'static str {
                match self {
                    $(Self::$variant => include_str!(concat!(stringify!($file), ".rs")),)*
                }
            }

            /// Hands the method to `driver` as a type of its own.
            pub(crate) fn drive<D: Driver>(self, driver: D) -> D::Output {
                match self {
                    $(Self::$variant => {
                        struct $variant;
                        impl Step for $variant {
                            #[inline(always)]
                            fn step<S: Stepper>(&self, s: &mut S) -> Next<S> {
                                $file::step(s)
                            }
                        }
                        driver.drive(&$variant)
                    })*
                }
            }
        }

        impl Step for Builtin {
            fn step<S: Stepper>(&self, s: &mut S) -> Next<S> {
                match self {
                    $(Self::$variant => $file::step(s),)*
                }
            }
        }
    };
}

registry! {
    ExplicitEuler => explicit_euler,
    LinearDamping => linear_damping,
    ReciprocalDamping => reciprocal_damping,
    Verlet => verlet,
    Rk4 => rk4,
    SemiImplicitEuler => semi_implicit_euler,
    ExponentialDamping => exponential_damping,
    PositionVerlet => position_verlet,
    Midpoint => midpoint,
    Heun => heun,
    ImplicitEuler => implicit_euler,
    ImplicitMidpoint => implicit_midpoint,
    Yoshida4 => yoshida4,
    Rk45 => rk45,
    Rk23 => rk23,
    Trapezoid => trapezoid,
    Bdf2 => bdf2,
    AdamsBashforth4 => adams_bashforth_4,
    DriftKickDrift => drift_kick_drift,
    Newmark => newmark,
    Xpbd => xpbd,
}

impl Builtin {
    /// The five that the workbench is built round.
    pub(crate) const DEFAULT: &[Self] = Self::ALL.split_at(5).0;

    /// The line-up of typed equations that name none.
    pub(crate) fn line_up_for_equations(system: &System) -> &'static [Self] {
        match system.is_second_order() {
            true => &[Self::ExplicitEuler, Self::SemiImplicitEuler, Self::Verlet, Self::Rk4],
            false => &[Self::ExplicitEuler, Self::ImplicitEuler, Self::Heun, Self::Rk4],
        }
    }

    pub(crate) fn id(self) -> &'static str {
        self.about().id
    }

    /// The method with this id or alias, in any letter case.
    pub(crate) fn find(name: &str) -> Option<Self> {
        let exact = Self::ALL.iter().find(|method| method.id() == name);
        let answers =
            |method: &&Self| method.about().aliases.iter().chain([&method.id()]).any(|known| names::same(known, name));
        let titled = || Self::ALL.iter().find(|method| names::is_title(name, method.about().name));
        exact.or_else(|| Self::ALL.iter().find(answers)).or_else(titled).copied()
    }
}
