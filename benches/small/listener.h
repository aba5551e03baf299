#pragma once

struct Listener {
    virtual ~Listener() {}
    virtual int opened(int port) const = 0;
};
