from django.dispatch import receiver

from crosshoc_site.foundation.realtime import rooms
from neocrush.activities.services import guilds, mentoring
from neocrush.chat.signals import member_blocked
from neocrush.clubs.models import Guild, Membership, Mentorship
from neocrush.clubs.signals import member_leaving


@receiver(member_leaving)
def leave_guild_and_mentoring(membership: Membership, **kwargs: object) -> None:
    club, user = membership.club, membership.user
    guilds.drop(membership)
    user.guild_invitations.remove(*club.guilds.all())
    for mentorship in Mentorship.objects.of(user).filter(club=club):
        mentoring.end_mentorship(mentorship, user)


@receiver(member_blocked)
def end_mentoring_and_guild_invitations(user_id: int, other_id: int, **kwargs: object) -> None:
    for first, second in [(user_id, other_id), (other_id, user_id)]:
        for guild in Guild.objects.filter(captain=first, invitees=second):
            guild.invitees.remove(second)
            rooms.changed(guild.club.room)
        for mentorship in Mentorship.objects.filter(mentor=first, newcomer=second):
            mentoring.drop(mentorship)
