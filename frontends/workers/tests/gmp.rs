//! GMP and MPFR on the allocator, as the binary sets them up. This file must hold one test only,
//! because `install_in_gmp` has to come before all other arithmetic in its process.

#![allow(unsafe_code)]

use std::time::Duration;

use axiom_api::dispatch::Settings;
use axiom_workers::{Allocator, Config, install_in_gmp, run_guarded};
use rug::ops::Pow;
use rug::{Float, Integer};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

#[test]
fn numbers_grow_shrink_and_move_between_threads() {
    // SAFETY: this is the only test of its process, and it has made no number yet.
    unsafe { install_in_gmp() };
    let mut settings = Settings::default();
    settings.limits.time = Duration::from_secs(600);
    let config = Config {
        settings,
        memory_megabytes: 0,
    };

    // These cover every size class and some larger blocks, and the engine's thread frees them.
    let powers: Vec<Integer> = (0..200).map(|k| Integer::from(3).pow(40 * k)).collect();
    let outcome = run_guarded(&config, String::new(), move || {
        let mut roots = Vec::new();
        for mut power in powers {
            power.square_mut();
            let root = Float::with_val(power.significant_bits() + 1, &power).sqrt();
            power.sqrt_mut();
            power.shrink_to_fit();
            roots.push((power, root));
        }
        roots
    });

    let Ok(roots) = outcome else {
        panic!("the engine's thread was lost")
    };
    let mut expected = Integer::from(1);
    assert_eq!(roots.len(), 200);
    for (integer, float) in roots {
        assert!(integer == expected && float == expected);
        expected *= 3u64.pow(40);
    }
}
