//! Values and a rule that come from the code under test: `cargo test --example codecs`.

#[derive(Clone, Copy, Debug, PartialEq)]
enum Codec {
    Stored,
    RunLength,
    Delta,
}

const MAX_LEVEL: u8 = 3;

impl Codec {
    const ALL: [Self; 3] = [Self::Stored, Self::RunLength, Self::Delta];

    fn supports(self, level: u8) -> bool {
        (level == 0) == (self == Self::Stored)
    }

    /// The level is the longest run, or the distance to the byte that each is subtracted from.
    fn encode(self, data: &[u8], level: u8) -> Vec<u8> {
        let step = usize::from(level);
        match self {
            Self::Stored => data.to_vec(),
            Self::RunLength => {
                let runs = data.chunk_by(u8::eq).flat_map(|run| run.chunks(step));
                runs.flat_map(|run| [run.len() as u8, run[0]]).collect()
            }
            Self::Delta => {
                let earlier = std::iter::repeat_n(&0, step).chain(data);
                data.iter()
                    .zip(earlier)
                    .map(|(byte, earlier)| byte.wrapping_sub(*earlier))
                    .collect()
            }
        }
    }

    fn decode(self, encoded: &[u8], level: u8) -> Vec<u8> {
        let mut data = encoded.to_vec();
        match self {
            Self::Stored => {}
            Self::RunLength => {
                data = encoded.chunks(2).flat_map(|run| vec![run[1]; run[0].into()]).collect()
            }
            Self::Delta => {
                for at in level.into()..data.len() {
                    data[at] = data[at].wrapping_add(data[at - usize::from(level)]);
                }
            }
        }
        data
    }
}

/// A new variant in `Codec::ALL`, or a change to `supports`, changes the rows by itself.
#[pairwise::pairwise(
    codec in Codec::ALL,
    level in 0..=MAX_LEVEL,
    length = [0, 1, 1000],
    where codec.supports(level),
)]
fn round_trip(codec: Codec, level: u8, length: usize, is_uniform: bool) {
    let data: Vec<u8> =
        (0..=u8::MAX).cycle().map(|byte| if is_uniform { 7 } else { byte }).take(length).collect();
    assert_eq!(codec.decode(&codec.encode(&data, level), level), data);
}

fn main() {
    for codec in Codec::ALL {
        let level = if codec.supports(MAX_LEVEL) { MAX_LEVEL } else { 0 };
        let encoded = codec.encode(b"aaaaab", level);
        println!("{codec:?}: {encoded:?} gives back {:?}", codec.decode(&encoded, level));
    }
}
