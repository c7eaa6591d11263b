//! The benchmarks, which `docs/performance.md` describes: `cargo bench --features bench [-- WORD]`.

fn main() -> springlab::Result<()> {
    springlab::benchmarks(env!("CARGO_BIN_EXE_springlab").as_ref())
}
