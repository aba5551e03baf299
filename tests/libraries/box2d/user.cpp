#include <box2d/box2d.h>

// Drops a ball on the ground, and returns its height after three seconds.
extern "C" float box2d_bounce(b2ContactListener& listener) {
    b2World world({0, -10});
    world.SetContactListener(&listener);
    b2BodyDef body;
    b2PolygonShape ground;
    ground.SetAsBox(10, 1);
    world.CreateBody(&body)->CreateFixture(&ground, 0);

    body.type = b2_dynamicBody;
    body.position = {0, 4};
    b2CircleShape circle;
    circle.m_radius = 0.5f;
    b2Body* ball = world.CreateBody(&body);
    ball->CreateFixture(&circle, 1)->SetRestitution(0.5f);
    for (int step = 0; step < 180; ++step) world.Step(1 / 60.f, 8, 3);
    return ball->GetPosition().y;
}

struct Tally { int begun, ended; float hardest, height; };

// What a listener in C++ hears.
extern "C" Tally box2d_expected() {
    struct : b2ContactListener {
        void BeginContact(b2Contact*) override { ++tally.begun; }
        void EndContact(b2Contact*) override { ++tally.ended; }
        void PostSolve(b2Contact*, const b2ContactImpulse* impulse) override {
            tally.hardest = b2Max(tally.hardest, impulse->normalImpulses[0]);
        }
        Tally tally{};
    } listener;
    listener.tally.height = box2d_bounce(listener);
    return listener.tally;
}
