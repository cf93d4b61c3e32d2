/// Work is counted in steps of some ten nanoseconds, never by a clock, so that every machine gives
/// the same findings.
#[derive(Debug)]
pub struct Budget(pub u64);

impl Budget {
    /// `None` once it is spent.
    pub fn spend(&mut self, steps: u64) -> Option<()> {
        self.0 = self.0.saturating_sub(steps);
        (self.0 > 0).then_some(())
    }

    /// Lets `work` have at most `steps`, and takes back what it leaves.
    pub fn lend<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut share = Self(steps.min(self.0));
        self.0 -= share.0;
        let result = work(&mut share);
        self.0 += share.0;
        result
    }
}
