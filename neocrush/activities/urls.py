"""The routes of a club's activities. `neocrush/urls.py` puts them under `clubs/<int:club_id>/`."""

from django.urls import path

from neocrush.activities import forms, views
from neocrush.activities.services import broadcasts, challenges, guilds, mentoring
from neocrush.clubs.views import club_button, club_form

_MEMBER, _MENTORSHIP = "members/<int:membership_id>", "mentorships/<int:mentorship_id>"

urlpatterns = [
    path("guilds", views.guilds_page, name="club_guilds"),
    path("guilds/new", club_form, {"form_class": forms.GuildForm}, name="new_guild"),
    path("guilds/invite", views.invite_to_guild, name="invite_to_guild"),
    path("guilds/leave", views.leave_guild, name="leave_guild"),
    path("guilds/<int:guild_id>", views.guild_page, name="guild"),
    path("guilds/<int:guild_id>/accept", club_button(guilds.accept), name="accept_guild"),
    path("guilds/<int:guild_id>/decline", club_button(guilds.decline), name="decline_guild"),
    path("guilds/<int:guild_id>/disband", views.disband_guild, name="disband_guild"),
    path(f"{_MEMBER}/expel", club_button(guilds.expel), name="expel_from_guild"),
    path(f"{_MEMBER}/make-captain", club_button(guilds.pass_captaincy), name="make_captain"),
    path("matches/new", club_form, {"form_class": forms.GuildMatchForm}, name="new_guild_match"),
    path("challenges", views.challenges_page, name="club_challenges"),
    path("hunts/new", club_form, {"form_class": forms.HuntForm}, name="new_hunt"),
    path("hunts/<int:hunt_id>/delete", club_button(challenges.delete_hunt), name="delete_hunt"),
    path("goals/new", club_form, {"form_class": forms.GoalForm}, name="new_goal"),
    path("goals/<int:goal_id>/delete", club_button(challenges.delete_goal), name="delete_goal"),
    path("mentors", views.mentors_page, name="club_mentors"),
    path("mentors/offer", club_form, {"form_class": forms.MentorForm}, name="offer_mentoring"),
    path("mentors/stop-offering", club_button(mentoring.stop_offering), name="stop_offering"),
    path(f"{_MEMBER}/ask-to-mentor", club_button(mentoring.ask), name="ask_mentor"),
    path(f"{_MENTORSHIP}/accept", club_button(mentoring.accept), name="accept_newcomer"),
    path(f"{_MENTORSHIP}/end", club_button(mentoring.end), name="end_mentoring"),
    path("live", views.channel_page, name="club_live"),
    path("live/feature", club_form, {"form_class": forms.BroadcastForm}, name="go_live"),
    path("live/comment", club_form, {"form_class": forms.CommentaryForm}, name="add_commentary"),
    path("live/end", club_button(broadcasts.end), name="end_broadcast"),
    path("overlay/<slug:code>", views.overlay, name="club_overlay"),
]
