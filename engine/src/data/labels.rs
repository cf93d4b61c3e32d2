use rayon::slice::ParallelSliceMut;

/// A list of labels in one allocation, since an open axis may have millions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels {
    text: String,
    ends: Vec<usize>,
}

impl Labels {
    #[inline]
    pub fn push(&mut self, label: &str) {
        self.text.push_str(label);
        self.ends.push(self.text.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    #[inline]
    pub fn get(&self, position: u32) -> &str {
        let position = position as usize;
        let start = position
            .checked_sub(1)
            .map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[position]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|position| self.get(position))
    }

    pub fn position(&self, label: &str) -> Option<u32> {
        self.iter()
            .position(|known| known == label)
            .map(|position| position as u32)
    }

    /// The distinct labels, shortest first and then by bytes, and where each of ours went.
    ///
    /// Open axes keep this order, so no result depends on the order of a table's rows.
    pub fn canonical(&self) -> (Self, Vec<u32>) {
        let shared = self.shared_prefix();
        let mut order: Vec<(u32, u64, u32)> = (self.iter().zip(0..))
            .map(|(label, at)| {
                (
                    label.len() as u32,
                    leading_bytes(&label.as_bytes()[shared..]),
                    at,
                )
            })
            .collect();
        let compare = |a: &(u32, u64, u32), b: &(u32, u64, u32)| {
            (a.0, a.1).cmp(&(b.0, b.1)).then_with(|| {
                if a.0 as usize <= shared + 8 {
                    std::cmp::Ordering::Equal
                } else {
                    self.get(a.2).cmp(self.get(b.2))
                }
            })
        };
        order.par_sort_unstable_by(compare);

        let prefix = &self.text.as_bytes()[..shared];
        let (mut text, mut ends) = (Vec::new(), Vec::new());
        let mut positions = vec![0; self.len()];
        for run in order.chunk_by(|a, b| compare(a, b).is_eq()) {
            run.iter()
                .for_each(|entry| positions[entry.2 as usize] = ends.len() as u32);
            // A short label is whole in its sort key, which saves fetching it from far away.
            let (length, leading, at) = run[0];
            let start = text.len();
            if length as usize <= shared + 8 {
                text.extend_from_slice(prefix);
                text.extend_from_slice(&leading.to_be_bytes());
                text.truncate(start + length as usize);
            } else {
                text.extend_from_slice(self.get(at).as_bytes());
            }
            ends.push(text.len());
        }
        // The bytes are those of whole labels.
        let text = String::from_utf8(text).unwrap_or_default();
        (Self { text, ends }, positions)
    }

    fn shared_prefix(&self) -> usize {
        let first = self.iter().next().unwrap_or_default().as_bytes();
        self.iter().fold(first.len(), |shared, label| {
            first[..shared]
                .iter()
                .zip(label.as_bytes())
                .take_while(|(a, b)| a == b)
                .count()
        })
    }
}

fn leading_bytes(bytes: &[u8]) -> u64 {
    let mut leading = [0; 8];
    leading
        .iter_mut()
        .zip(bytes)
        .for_each(|(to, from)| *to = *from);
    u64::from_be_bytes(leading)
}

impl<S: AsRef<str>> FromIterator<S> for Labels {
    fn from_iter<I: IntoIterator<Item = S>>(labels: I) -> Self {
        let mut all = Self::default();
        labels
            .into_iter()
            .for_each(|label| all.push(label.as_ref()));
        all
    }
}
