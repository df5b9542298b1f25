//! A stream as UTF-8.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

/// Goes by the byte-order mark. UTF-8 passes through unchecked, so that a bad byte spoils only its
/// own line.
pub(super) fn utf8<'a>(mut reader: impl Read + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
    let mut head = Vec::new();
    reader.by_ref().take(3).read_to_end(&mut head)?;
    let (encoding, mark) = Encoding::for_bom(&head).unwrap_or((UTF_8, 0));
    let rest = Cursor::new(head.split_off(mark)).chain(reader);
    if encoding == UTF_8 {
        return Ok(Box::new(rest));
    }
    let decoder = encoding.new_decoder_without_bom_handling();
    Ok(Box::new(Utf16 {
        source: BufReader::new(rest),
        decoder,
        decoded: Cursor::default(),
        has_ended: false,
    }))
}

/// The ready-made adapters put U+FFFD for what they cannot decode, which would hide the damage.
struct Utf16<R> {
    source: BufReader<R>,
    decoder: Decoder,
    decoded: Cursor<String>,
    has_ended: bool,
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.has_ended && self.decoded.fill_buf()?.is_empty() {
            let bytes = self.source.fill_buf()?;
            self.has_ended = bytes.is_empty();
            let mut text = String::with_capacity(2 * bytes.len() + 8);
            let (result, read) =
                self.decoder.decode_to_string_without_replacement(bytes, &mut text, self.has_ended);
            if matches!(result, DecoderResult::Malformed(..)) {
                return Err(io::Error::new(io::ErrorKind::InvalidData, "not valid UTF-16"));
            }
            self.source.consume(read);
            self.decoded = Cursor::new(text);
        }
        self.decoded.read(buffer)
    }
}
