//! A module, and the maps that name it and the sample's main program.

use crate::j3d::out::Out;

/// Module 1. Its prolog loads the address of its data and calls the main program's first address.
pub fn rel() -> Vec<u8> {
    let mut out = Out::default();
    out.u32(1)
        .u32(0)
        .u32(0)
        .u32(3)
        .u32(0x4c)
        .u32(0)
        .u32(0)
        .u32(3)
        .u32(0)
        .u32(0x88)
        .u32(0x78)
        .u32(16);
    out.bytes(&[1, 0, 0, 0]).u32(0).u32(0).u32(0).u32(4).u32(4).u32(0x88);
    out.u32(0).u32(0).u32(0x64 | 1).u32(16).u32(0x74).u32(4);
    // lis r3, 0; addi r3, r3, 0; bl 0; blr; and the data.
    out.u32(0x3c60_0000).u32(0x3863_0000).u32(0x4800_0001).u32(0x4e80_0020).u32(42);
    out.u32(1).u32(0x88).u32(0).u32(0xa8);
    let steps = [
        (0, 202, 1, 0),
        (2, 6, 2, 0),
        (4, 4, 2, 0),
        (0, 203, 0, 0),
        (0, 202, 1, 0),
        (8, 10, 0, 0x8000_3100),
        (0, 203, 0, 0),
    ];
    for (distance, kind, section, addend) in steps {
        out.u16(distance).bytes(&[kind, section]).u32(addend);
    }
    out.0
}

/// An address, a size and a name.
type Symbol<'a> = (u32, u32, &'a str);

/// As CodeWarrior writes it.
pub fn map(sections: &[(&str, &[Symbol<'_>])]) -> Vec<u8> {
    let mut text = String::new();
    for (name, symbols) in sections {
        text += &format!(
            "\r\n{name} section layout\r\n  Starting        Virtual\r\n  address  Size   address\r\n  -----------------------\r\n"
        );
        for (address, size, name) in *symbols {
            text += &format!(
                "  {:08x} {size:06x} {address:08x}  4 {name} \tlake.o \r\n",
                address - symbols[0].0
            );
        }
        text += "  UNUSED   000010 ........ spare__Fv lake.o \r\n";
    }
    text.into()
}
