//! An image file as the pixels that tesseract reads best: upright, opaque and dark on light.

use std::io::Cursor;

use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, Rgb, RgbImage};

use crate::image::image_size;
use crate::{Error, ErrorKind};

/// A3 at 200 dpi. Anything larger is scaled down to this.
pub(crate) const MOST_READ: f32 = 8_000_000.0;
/// A phone's photograph has 12 to 24 million.
const MOST_DECODED: u64 = 25_000_000;

pub(crate) fn of_file(bytes: &[u8]) -> Result<RgbImage, Error> {
    let (width, height) = image_size(bytes).unwrap_or_default();
    if u64::from(width) * u64::from(height) > MOST_DECODED {
        let message = format!("the image has more than {MOST_DECODED} pixels");
        return Err(Error::new(ErrorKind::TooComplex, message));
    }
    let image = decode(bytes).map_err(|error| {
        Error::new(ErrorKind::Damaged, format!("the image is damaged: {error}"))
    })?;
    let mut image = on_white(image);
    let brightness: u64 = image.iter().map(|sample| u64::from(*sample)).sum();
    if brightness < 100 * image.len() as u64 {
        imageops::invert(&mut image);
    }
    Ok(scaled(image, 1.0))
}

/// As near to `factor` times its size as the limit on pixels allows.
pub(crate) fn scaled(image: RgbImage, factor: f32) -> RgbImage {
    let factor = factor.min((MOST_READ / (image.width() as f32 * image.height() as f32)).sqrt());
    let [width, height] =
        [image.width(), image.height()].map(|side| (side as f32 * factor).ceil() as u32);
    imageops::resize(&image, width, height, FilterType::CatmullRom)
}

fn decode(bytes: &[u8]) -> ImageResult<DynamicImage> {
    let mut decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

pub(crate) fn on_white(image: DynamicImage) -> RgbImage {
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [colour @ .., opacity] = image.get_pixel(x, y).0.map(u16::from);
        Rgb(colour.map(|sample| (255 - (255 - sample) * opacity / 255) as u8))
    })
}
