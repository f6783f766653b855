//! A workbook of one sheet, as a model and as rows. Random bytes are never a zip archive, so the input
//! is the sheet: its XML if it starts with `<`, and else tab-separated cells, where `*` shades one.

#![no_main]

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const LINK: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
/// The styles are plain, shaded, a date and a percentage.
const STYLES: &str = r#"<styleSheet><fills><fill><patternFill patternType="none"/></fill>
    <fill><patternFill patternType="solid"><fgColor rgb="FFFF0000"/></patternFill></fill></fills>
    <cellXfs><xf/><xf fillId="1"/><xf numFmtId="22"/><xf numFmtId="10"/></cellXfs></styleSheet>"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let workbook = package(&if text.starts_with('<') { text.into_owned() } else { sheet(&text) });
    pairwise_cli::fuzzing::read_model(&workbook).iter().for_each(pairwise_fuzz::check_workbook);
    pairwise_fuzz::check_rewrite(pairwise_fuzz::MODEL, &workbook);
});

fn sheet(text: &str) -> String {
    let cell = |text: &str| {
        let (style, text) = text.strip_prefix('*').map_or((0, text), |rest| (1, rest));
        let text = text.replace('&', "&amp;").replace('<', "&lt;");
        format!("<c s=\"{style}\" t=\"inlineStr\"><is><t>{text}</t></is></c>")
    };
    let row = |line: &str| format!("<row>{}</row>", String::from_iter(line.split('\t').map(cell)));
    format!(
        "<worksheet><sheetData>{}</sheetData></worksheet>",
        String::from_iter(text.lines().map(row))
    )
}

fn package(sheet: &str) -> Vec<u8> {
    let link = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="a" Type="{LINK}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let book = format!(
        r#"<workbook xmlns:r="{LINK}"><sheets><sheet name="S" r:id="a"/></sheets></workbook>"#
    );
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in [
        ("_rels/.rels", &*link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/sheet1.xml")),
        ("xl/workbook.xml", &book),
        ("xl/styles.xml", STYLES),
        ("xl/worksheets/sheet1.xml", sheet),
    ] {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        writer.start_file(path, options).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
