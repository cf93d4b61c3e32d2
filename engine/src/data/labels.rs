use rayon::prelude::*;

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
        let key = |at| Key::new(&self.get(at).as_bytes()[shared..], at);
        let mut keys: Vec<Key> = (0..self.len() as u32).into_par_iter().map(key).collect();
        keys.par_sort_unstable();
        let whole = |key: &Key| (self.get(key.position()).len(), self.get(key.position()));
        (keys.par_chunk_by_mut(|a, b| a.start() == b.start()))
            .filter(|alike| alike.len() > 1 && alike[0].rest().is_none())
            .for_each(|alike| alike.par_sort_unstable_by_key(whole));
        let is_same = |a: &Key, b: &Key| {
            a.start() == b.start() && (a.rest().is_some() || whole(a) == whole(b))
        };

        let prefix = &self.text.as_bytes()[..shared];
        let (mut text, mut ends) = (Vec::new(), Vec::new());
        let mut positions = vec![0; self.len()];
        for same in keys.chunk_by(is_same) {
            for key in same {
                positions[key.position() as usize] = ends.len() as u32;
            }
            // A short label is whole in its key, which saves fetching it from far away.
            match same[0].rest() {
                Some((bytes, length)) => {
                    text.extend_from_slice(prefix);
                    text.extend_from_slice(&bytes);
                    text.truncate(text.len() - (KEY_BYTES - length));
                }
                None => text.extend_from_slice(self.get(same[0].position()).as_bytes()),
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

const KEY_BYTES: usize = 11;

/// What follows the shared prefix, as one number to sort: its length, its first bytes, its position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u128);

impl Key {
    #[inline]
    fn new(rest: &[u8], position: u32) -> Self {
        let mut key = [0; 16];
        key[0] = u8::try_from(rest.len()).unwrap_or(u8::MAX);
        // Past the longest length that a key holds, bytes would sort ahead of length.
        if key[0] < u8::MAX {
            (key[1..=KEY_BYTES].iter_mut().zip(rest)).for_each(|(to, from)| *to = *from);
        }
        Self(u128::from_be_bytes(key) | u128::from(position))
    }

    fn position(self) -> u32 {
        self.0 as u32
    }

    fn start(self) -> u128 {
        self.0 >> u32::BITS
    }

    /// Its bytes and how many of them count, if that is all of the label.
    fn rest(self) -> Option<([u8; KEY_BYTES], usize)> {
        let [length, bytes @ .., _, _, _, _] = self.0.to_be_bytes();
        (usize::from(length) <= KEY_BYTES).then_some((bytes, length.into()))
    }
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
