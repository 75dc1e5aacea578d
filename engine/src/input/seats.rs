//! Which pad is whose. A player keeps their place while their pad is out.

use dc_maple::Port;

use super::Player;

/// What is in a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Socket {
    Empty,
    Idle,
    /// A pad with a button down.
    InUse,
}

pub(super) fn assign(players: &mut [Player; 4], sockets: [Socket; 4]) {
    for player in players.iter_mut() {
        player.is_connected = player.port.is_some_and(|port| sockets[port as usize] != Socket::Empty);
    }
    for (port, socket) in Port::ALL.into_iter().zip(sockets).filter(|&(_, socket)| socket != Socket::Empty) {
        let owner = players.iter().position(|player| player.port == Some(port));
        let waiting = players.iter().position(|player| player.port.is_some() && !player.is_connected);
        let seat = match (owner, waiting) {
            // A pad that moves to another port can arrive before it is missed, and so begin as a spare.
            (Some(owner), Some(waiting))
                if socket == Socket::InUse && !players[owner].has_played && waiting < owner =>
            {
                players[owner].leave();
                Some(waiting)
            }
            _ => owner.or(waiting).or_else(|| players.iter().position(|player| player.port.is_none())),
        };
        if let Some(seat) = seat {
            let player = &mut players[seat];
            (player.port, player.is_connected) = (Some(port), true);
            player.has_played |= seat == 0 || socket == Socket::InUse;
        }
    }
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use alloc::string::String;

    use super::*;

    /// Each moment is a character for each port: `.` empty, `o` idle, `!` in use. Gives each player's port.
    fn seats_after(moments: &[&str]) -> String {
        let mut players = core::array::from_fn(|_| Player::new());
        for moment in moments {
            let socket = |port: usize| match moment.as_bytes()[port] {
                b'.' => Socket::Empty,
                b'o' => Socket::Idle,
                _ => Socket::InUse,
            };
            assign(&mut players, core::array::from_fn(socket));
        }
        let seat = |player: &Player| player.port.filter(|_| player.is_connected).map(|port| b'A' + port as u8);
        players.iter().map(|player| char::from(seat(player).unwrap_or(b'-'))).collect()
    }

    #[test]
    fn players_keep_their_places() {
        assert_eq!(seats_after(&[".o.o"]), "BD--");
        assert_eq!(seats_after(&["!!..", ".!.."]), "-B--");
        assert_eq!(seats_after(&["!!..", "....", ".o.."]), "-B--");
        assert_eq!(seats_after(&["!!..", ".o..", "oo.."]), "AB--");
        assert_eq!(seats_after(&["..!.", "o.o."]), "CA--");
    }

    #[test]
    fn a_pad_may_come_back_in_another_port() {
        assert_eq!(seats_after(&["!!..", ".o..", ".o.o"]), "DB--");
        assert_eq!(seats_after(&["!...", "o.o.", "..o."]), "-C--");
        assert_eq!(seats_after(&["!...", "o.o.", "..o.", "..!."]), "C---");
    }
}
