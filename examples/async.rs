//! Async tests, each on its own runtime. Run them with `cargo test --example async`.

use tokio::io::{self, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

/// Sends a message after its length.
async fn send(mut stream: impl AsyncWrite + Unpin, message: &[u8]) -> io::Result<()> {
    stream.write_u64(message.len() as u64).await?;
    stream.write_all(message).await
}

async fn receive(mut stream: impl AsyncRead + Unpin) -> io::Result<Vec<u8>> {
    let length = stream.read_u64().await?;
    let mut message = Vec::new();
    stream.take(length).read_to_end(&mut message).await?;
    Ok(message)
}

#[tokio::main]
async fn main() -> io::Result<()> {
    let (near, far) = io::duplex(4);
    let ((), message) = tokio::try_join!(send(near, b"hello"), receive(far))?;
    println!("{}", String::from_utf8_lossy(&message));
    Ok(())
}

#[pairwise::pairwise(
    message = [empty = vec![], short = b"hello".to_vec(), long = vec![7; 1 << 12]],
    capacity = [1, 8, 1 << 16],
    count = 1..=3,
)]
#[tokio::test]
async fn round_trip(
    message: Vec<u8>,
    capacity: usize,
    count: u8,
    is_reversed: bool,
) -> io::Result<()> {
    let (a, b) = io::duplex(capacity);
    let (mut near, mut far) = if is_reversed { (b, a) } else { (a, b) };
    for _ in 0..count {
        let ((), received) = tokio::try_join!(send(&mut near, &message), receive(&mut far))?;
        assert_eq!(received, message);
    }
    Ok(())
}
