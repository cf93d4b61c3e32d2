//! The small generator behind wall layouts and descriptors, which must not touch the random streams.

pub struct Lcg(pub u64);

impl Lcg {
    pub fn draw(&mut self) -> u64 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        self.0 >> 33
    }

    /// A draw as a number from -1 to 1, in steps of a millionth.
    pub fn signed_unit(&mut self) -> f32 {
        ((self.draw() % 2_000_001) as f64 / 1e6 - 1.0) as f32
    }
}
