//! Which URLs and addresses may be fetched.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use desktop::{Code, Result};
use ipnet::IpNet;
use url::Url;

const PRIVATE: &str = "a private address";
const LOOPBACK: &str = "a loopback address";
const LINK_LOCAL: &str = "a link-local address";
const RESERVED: &str = "a reserved address";
const FAKE_IP: &str = "in the range that a proxy's fake-IP DNS hands out (Clash, sing-box, Surge), \
                       which hides the real address; switch the proxy to real-IP DNS for this site";

/// From IANA's special-purpose address registries. The first match counts.
const NOT_PUBLIC: [(&str, &str); 26] = [
    ("0.0.0.0/8", RESERVED),
    ("10.0.0.0/8", PRIVATE),
    ("100.64.0.0/10", PRIVATE),
    ("127.0.0.0/8", LOOPBACK),
    // Azure's host agent, which is reachable only from inside a virtual machine.
    ("168.63.129.16/32", PRIVATE),
    ("169.254.0.0/16", LINK_LOCAL),
    ("172.16.0.0/12", PRIVATE),
    ("192.0.0.0/24", RESERVED),
    ("192.0.2.0/24", RESERVED),
    ("192.88.99.0/24", RESERVED),
    ("192.168.0.0/16", PRIVATE),
    ("198.18.0.0/15", FAKE_IP),
    ("198.51.100.0/24", RESERVED),
    ("203.0.113.0/24", RESERVED),
    ("224.0.0.0/3", RESERVED),
    ("::1/128", LOOPBACK),
    ("fc00::/18", FAKE_IP),
    ("fdfe:dcba:9876::/48", FAKE_IP),
    ("fc00::/7", PRIVATE),
    ("fe80::/10", LINK_LOCAL),
    ("2001::/23", RESERVED),
    ("2001:db8::/32", RESERVED),
    ("3fff::/20", RESERVED),
    // With the next two, all that lies outside global unicast, 2000::/3.
    ("::/3", RESERVED),
    ("4000::/2", RESERVED),
    ("8000::/1", RESERVED),
];

/// What is wrong with `address`, to follow "it is", unless it is public.
pub(super) fn objection(address: IpAddr) -> Option<&'static str> {
    let address = match address {
        IpAddr::V6(v6) => embedded(v6).map_or(address, IpAddr::V4),
        IpAddr::V4(_) => address,
    };
    let holds = |range: &str| range.parse::<IpNet>().expect("a range").contains(&address);
    NOT_PUBLIC.iter().find(|(range, _)| holds(range)).map(|&(_, objection)| objection)
}

/// The IPv4 address that a mapped, NAT64 or 6to4 address leads to.
fn embedded(address: Ipv6Addr) -> Option<Ipv4Addr> {
    match address.segments() {
        [0, 0, 0, 0, 0, 0xFFFF, high, low]
        | [0x64, 0xFF9B, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => Some((u32::from(high) << 16 | u32::from(low)).into()),
        _ => None,
    }
}

/// Refuses other schemes, and credentials, without repeating them.
pub(super) fn check_url(url: &Url) -> Result<()> {
    if !matches!(url.scheme(), "http" | "https") {
        return Err(Code::PolicyDenied
            .because(format!("only http and https URLs are fetched, not {}:", url.scheme())));
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Code::PolicyDenied.because("a URL with a user name or password is not fetched"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn objection_to(address: &str) -> Option<&'static str> {
        objection(address.parse().unwrap())
    }

    #[test]
    fn addresses_that_are_not_public_are_named_for_what_they_are() {
        for (expected, addresses) in [
            (LOOPBACK, "127.0.0.1 127.255.255.254 ::1 ::ffff:127.0.0.1 2002:7f00:1::"),
            (PRIVATE, "10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 100.64.0.1 fd00::1"),
            (PRIVATE, "64:ff9b::10.0.0.1 ::ffff:192.168.0.1"),
            (LINK_LOCAL, "169.254.0.1 169.254.255.255 fe80::1 febf::1"),
            (RESERVED, "0.0.0.0 224.0.0.1 255.255.255.255 :: ::10.0.0.1 ff02::1 fec0::1 2001::1"),
            (FAKE_IP, "198.18.0.1 198.19.255.255 fc00::5 fdfe:dcba:9876::5"),
        ] {
            for address in addresses.split(' ') {
                assert_eq!(objection_to(address), Some(expected), "{address}");
            }
        }
    }

    #[test]
    fn the_neighbours_of_those_ranges_are_public() {
        let neighbours = "9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 100.128.0.0 198.20.0.0 \
                          223.255.255.255 2001:200::1 2a00::1 64:ff9b::11.0.0.0 ::ffff:11.0.0.0";
        for address in neighbours.split(' ') {
            assert_eq!(objection_to(address), None, "{address}");
        }
    }

    #[test]
    fn other_schemes_and_credentials_are_refused() {
        for url in
            ["file:///x", "ftp://a.test/", "data:,x", "http://me@a.test/", "https://:pw@a.test/"]
        {
            assert_eq!(check_url(&url.parse().unwrap()).unwrap_err().code, Code::PolicyDenied);
        }
        assert_eq!(check_url(&"https://a.test/@me".parse().unwrap()), Ok(()));
    }
}
