//! The mean and deviation, with the rounding that builds and keys depend on.

#[derive(Clone, Copy)]
pub struct Moments {
    pub mean: f32,
    /// Of the population.
    pub deviation: f32,
}

impl Moments {
    pub fn of(values: impl ExactSizeIterator<Item = f32> + Clone) -> Self {
        let count = values.len() as f32;
        let mean = values.clone().fold(0.0, |sum, value| sum + value) / count;
        let squares = values.fold(0.0, |sum, value| (value - mean).mul_add(value - mean, sum));
        Self {
            mean,
            deviation: (squares / count).sqrt(),
        }
    }
}
