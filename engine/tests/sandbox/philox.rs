use std::f64::consts::TAU;

use gatec::sandbox::{
    Isa,
    random::{Stream, Usage},
};

use crate::vectors::{philox, rows};

#[test]
fn draws_match_the_vectors() {
    for row in rows("philox") {
        let (mut stream, index) = (philox(row.get("stream_seed")), row.get::<usize>("index"));
        if row.text("draw") == "uniform" {
            let uniforms: Vec<_> = (0..=index).map(|_| stream.uniform()).collect();
            assert_eq!(uniforms[index], row.get::<f64>("value"));
        } else {
            let mut normals = [0.0; 8];
            stream.normals(&mut normals);
            assert_eq!(normals[index], row.get::<f32>("value"));
        }
    }
}

#[test]
fn normals_follow_their_formula_from_any_position_on_every_isa() {
    // The later ones run across the carry into the counter's second word, or stop just at it.
    let near_the_carry = [1001, 1000, 13, 12, 11].map(|before| (1 << 33) - before);
    for skipped in [0, 1, 2, 7].into_iter().chain(near_the_carry) {
        let start = |isa| {
            Stream::philox(isa, u64::MAX - 5, 3).after(
                Usage {
                    draws: skipped,
                    normals: 0,
                },
                1,
            )
        };
        let normals = |isa| {
            let (mut stream, mut normals) = (start(isa), vec![0.0; 5000]);
            let (few, many) = normals.split_at_mut(6);
            stream.normals(few);
            stream.normals(many);
            normals
        };
        let (fast, mut stream) = (normals(Isa::best()), start(Isa::Portable));
        let mut inexact = 0;
        for normal in &fast {
            let radius = (-2.0 * libm::log(stream.uniform())).sqrt();
            let exact = (radius * libm::cos(TAU * stream.uniform())) as f32;
            assert!(normal.to_bits().abs_diff(exact.to_bits()) <= 1);
            inexact += usize::from(*normal != exact);
        }
        assert!(inexact <= 5, "{inexact}");
        assert!(Isa::available().into_iter().all(|isa| normals(isa) == fast));
    }
}

#[test]
fn many_draws_at_once_equal_single_draws() {
    let (mut together, mut apart) = (vec![0; 1500], vec![0; 1501]);
    philox(9)
        .after(
            Usage {
                draws: 1,
                normals: 0,
            },
            1,
        )
        .draws(&mut together);
    let mut stream = philox(9);
    apart.chunks_mut(1).for_each(|draw| stream.draws(draw));
    assert_eq!(together, apart[1..]);
}
