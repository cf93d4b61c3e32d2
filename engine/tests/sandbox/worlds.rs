use gatec::sandbox::{Walls, World};

use crate::{
    scalar::{Grid, walls},
    vectors::rows,
};

pub fn drawn(grid: &Grid) -> String {
    let symbol = |&value: &i8| char::from(b"#.123456789"[(value + 1) as usize]);
    grid.map(|row| row.iter().map(symbol).collect::<String>())
        .join("/")
}

#[test]
fn layouts_match_the_vectors() {
    for row in rows("worlds") {
        assert_eq!(drawn(&walls(&row.world())), row.text("grid"), "{row:?}");
    }
}

#[test]
fn the_largest_variant_does_not_overflow() {
    let period = 5 * 8 * 11;
    for layout in [Walls::Shelves, Walls::Columns, Walls::Room] {
        let [huge, small] =
            [u64::MAX, u64::MAX % period].map(|variant| walls(&World::new(layout, variant)));
        assert_eq!(huge, small);
    }
    let scattered = walls(&World::new(Walls::Scatter, u64::MAX));
    assert!((1..=14).contains(&drawn(&scattered).matches('#').count()));
}
