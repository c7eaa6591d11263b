// RK4 on x'' = -w2*x - k*x' by Boost.odeint, for the benchmark to time. As springlab's window does, it writes down the
// position, velocity, energies and momentum of every step. It prints the seconds and the last position.
// Usage: odeint W2 K DT STEPS
#include <array>
#include <boost/numeric/odeint.hpp>
#include <chrono>
#include <cstdio>
#include <cstdlib>

// As many rows as springlab writes before it hands them to the plots.
constexpr unsigned ROWS = 256;
// Other files could read it, so the compiler cannot leave the writing out.
std::array<std::array<double, 5>, ROWS> rows;

int main(int count, char **words) {
    if (count != 5) return 2;
    using State = std::array<double, 2>;
    const double w2 = std::atof(words[1]), k = std::atof(words[2]), dt = std::atof(words[3]);
    const long steps = std::atol(words[4]);
    const auto slope = [=](const State &y, State &rate, double) { rate = {y[1], -w2 * y[0] - k * y[1]}; };
    const auto record = [=, row = 0u](const State &y, double) mutable {
        const double kinetic = 0.5 * y[1] * y[1];
        rows[row++ % ROWS] = {y[0], y[1], kinetic + 0.5 * w2 * y[0] * y[0], kinetic, y[1]};
    };
    State y = {1, 0};
    const auto start = std::chrono::steady_clock::now();
    boost::numeric::odeint::integrate_n_steps(boost::numeric::odeint::runge_kutta4<State>(), slope, y, 0.0, dt, steps, record);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    std::printf("%.9f %.17g\n", spent.count(), y[0]);
}
