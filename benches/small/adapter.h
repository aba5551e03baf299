// cxx cannot derive from a C++ class, so its users write this.
#pragma once
#include "listener.h"
#include "rust/cxx.h"
#include <memory>

struct Server;

template <class Peer> struct Adapter : Listener {
    rust::Box<Peer> peer;
    explicit Adapter(rust::Box<Peer> peer) : peer(std::move(peer)) {}
    int opened(int port) const override { return peer->opened(port); }
};

template <class Peer> std::unique_ptr<Listener> adapt(rust::Box<Peer> peer) {
    return std::make_unique<Adapter<Peer>>(std::move(peer));
}
